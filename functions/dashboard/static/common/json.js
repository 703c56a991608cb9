// Works on JSON as text. JSON.parse would round big integers and reorder numeric keys.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s"{}[\],:]+/g;

const opens = (token) => token === "{" || token === "[";
const closes = (token) => token === "}" || token === "]";

/** Parses an answer, but gives `field`, of the answer or of each of its items, as JSON text. */
export function parseKeeping(field, text) {
  const tokens = text.match(TOKEN);
  const result = [];
  for (let at = 0, depth = 0; at < tokens.length; at++) {
    depth += opens(tokens[at]) - closes(tokens[at]);
    result.push(tokens[at]);
    if (tokens[at] === ":" && tokens[at - 1] === `"${field}"` && (depth === 1 || depth === 3)) {
      const end = endOfValue(tokens, at + 1);
      result.push(JSON.stringify(tokens.slice(at + 1, end).join("")));
      at = end - 1;
    }
  }
  return JSON.parse(result.join(""));
}

function endOfValue(tokens, at) {
  let depth = 0;
  do {
    depth += opens(tokens[at]) - closes(tokens[at]);
    at++;
  } while (depth > 0);
  return at;
}

/** The same tokens, with the white space that makes them readable between them. */
export function indented(text) {
  let depth = 0;
  return text.match(TOKEN).flatMap((token, at, tokens) => {
    const before = tokens[at - 1];
    depth += opens(before) - closes(token);
    const breaks = before === "," || opens(before) !== closes(token);
    if (breaks) return [`\n${"  ".repeat(depth)}`, token];
    return before === ":" ? [" ", token] : [token];
  });
}
