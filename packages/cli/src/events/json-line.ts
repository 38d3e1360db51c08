/** Returns `value` as one line of JSON. Also escapes DEL and the C1 controls, which terminals interpret and JSON.stringify keeps. */
export function formatJsonLine(value: unknown): string {
  return JSON.stringify(value).replace(/[\u007f-\u009f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}
