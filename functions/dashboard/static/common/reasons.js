// The API gives its reason for refusing a field in English only. These are the common ones in
// Japanese; any other is shown as it came.

import { h } from "./dom.js";
import { language } from "./language.js";

const IN_JAPANESE = [
  [/start with https/, "https:// で始まるURLを入力してください。"],
  [/contain credentials/, "認証情報はURLに含めず、カスタムヘッダーで指定してください。"],
  [/valid host name|a port from/, "ホスト名またはポート番号が正しくありません。"],
  [/^(\S+) is an internal name/, "$1は内部向けの名前です。"],
  [/^(\S+) does not resolve/, "$1の名前解決ができません。"],
  [/^(\S+) leads to a/, "$1の宛先は公開アドレスではありません。"],
  [/at most ([\d,]+) characters/, "$1文字以内で入力してください。"],
  [/greater than or equal to ([\d.]+)/, "$1以上にしてください。"],
  [/less than or equal to ([\d.]+)/, "$1以下にしてください。"],
  [/valid header name/, "ヘッダー名が正しくありません。"],
  [/set by HTTP/, "このヘッダーは自動で付くため、指定できません。"],
  [/printable ASCII/, "値は半角の英数字と記号で入力してください。"],
  [/at most (\d+) custom headers/, "カスタムヘッダーは$1個までです。"],
  [/dotted path/, "パスは data. または context. で始めてください。"],
  [/Unix seconds/, "UNIX時間（秒）を入力してください。"],
];

export function reasonText(detail) {
  for (const [pattern, sentence] of language === "ja" ? IN_JAPANESE : []) {
    const found = pattern.exec(detail);
    if (found) return sentence.replace("$1", found[1]);
  }
  return h("span", { lang: "en" }, detail);
}
