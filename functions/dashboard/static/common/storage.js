// Web storage, or memory where a browser denies storage to a framed page.

function store(area) {
  try {
    const storage = window[area];
    return {
      get: (key) => storage.getItem(`hookferry.${key}`),
      set: (key, value) => storage.setItem(`hookferry.${key}`, value),
      delete: (key) => storage.removeItem(`hookferry.${key}`),
    };
  } catch {
    return new Map();
  }
}

export const forThisTab = store("sessionStorage");
export const forThisBrowser = store("localStorage");
