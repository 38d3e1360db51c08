/**
 * Encodes `text` as one token of a subject or KV key, reversibly: each byte other than a letter, a digit, `-` or `_`
 * becomes `=` and two hex digits, and the empty text becomes `=`.
 */
export function encodeSubjectToken(text: string): string {
  return text.replace(/[^\w-]+/g, (run) => Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "=$&")) || "=";
}
