// Estimates the cost to compile and match an RE2 expression from its text. RE2JS reports a program's size only after
// compiling it, which can take seconds. The unit is one instruction, and the estimate is an upper bound.

/** A Unicode class has up to 800 ranges, which are sorted when it is parsed and copied for each repeat. */
const UNICODE_CLASS = { once: 100, eachCopy: 8 };
/** Under `(?i)` the parser visits each code point of a range, up to the last one that has another case. */
const LAST_CASED = 0x1e943;
const CODE_POINTS_PER_UNIT = 50;
/** The maximum value of an octal escape, which exceeds that of any other short escape. */
const LAST_SHORT_ESCAPE = 0o777;

const CHARACTER = String.raw`\\x\{[\da-fA-F]*\}|\\x..|\\[0-7]{1,3}|\\?.`;
const UNICODE = String.raw`(?<unicode>\\[pP](?:\{[^}]*\}|.))`;
const COUNT = String.raw`0|[1-9]\d*`;

const TOKEN = joinAlternatives(
  String.raw`\\Q(?<quoted>.*?)(?:\\E|$)`,
  String.raw`(?<flags>\(\?[imsU-]*\))`,
  String.raw`(?<open>\((?:\?[imsU-]*:|\?P?<\w*>)?)`,
  String.raw`(?<bracket>\[\^?)`,
  String.raw`(?<repeat>[*+?]|\{(?<min>${COUNT})(?:,(?<max>${COUNT})?)?\})\??`,
  UNICODE,
  CHARACTER,
);
const CLASS_ITEM = joinAlternatives(
  String.raw`\[:\^?[a-z]+:\]|\\[dDsSwW]`,
  UNICODE,
  String.raw`(?:${CHARACTER})(?:-(?!\])(?<upTo>${CHARACTER}))?`,
);

function joinAlternatives(...alternatives: string[]): string {
  return alternatives.join("|");
}

type Token =
  | { is: "(" | ")" | "|" }
  | { is: "repeat"; min: number; max: number | undefined }
  | { is: "character"; unicodeClasses: number; spanned: number };

const PLAIN = { is: "character", unicodeClasses: 0, spanned: 0 } as const;

/** Returns the cost of `regex`. Text after a syntax error adds an arbitrary amount, but the parser stops there. */
export function estimateRegexCost(regex: string): number {
  const ignoresCase = /\(\?[msU-]*i/.test(regex);
  const groupStack: number[] = [];
  let parseCost = 0;
  // The open group's last item, to which a repeat would apply, and everything before it.
  let last = 0;
  let before = 0;
  for (const token of tokenize(regex)) {
    if (token.is === "character") {
      parseCost += token.unicodeClasses * UNICODE_CLASS.once + (ignoresCase ? token.spanned / CODE_POINTS_PER_UNIT : 0);
      [before, last] = [before + last, 1 + token.unicodeClasses * UNICODE_CLASS.eachCopy];
    } else if (token.is === "repeat") last = getRepeatCost(last, token.min, token.max);
    else if (token.is === "|") [before, last] = [before + Math.max(last, 1) + 1, 0];
    else if (token.is === ")") [before, last] = [groupStack.pop() ?? 0, before + Math.max(last, 1) + 2];
    else {
      groupStack.push(before + last);
      [before, last] = [0, 0];
    }
  }
  // Every program also has an instruction that fails and one that matches.
  return Math.ceil(parseCost + before + Math.max(last, 1) + 2);
}

/** Each optional copy needs a branch, and a loop up to two. */
function getRepeatCost(cost: number, min: number, max: number | undefined): number {
  return Math.max(min, max ?? 0, 1) * cost + (max === undefined ? 2 : Math.max(max - min, 0));
}

/** Yields the tokens of `regex`. Flags yield none, since a repeat after them applies to the preceding item. */
function* tokenize(regex: string): Generator<Token> {
  const tokens = new RegExp(TOKEN, "suy");
  for (let token = tokens.exec(regex); token; token = tokens.exec(regex)) {
    const { quoted, flags, open, bracket, repeat, min = "0", max, unicode } = token.groups ?? {};
    if (quoted !== undefined) yield* Array.from(quoted, () => PLAIN);
    else if (open) yield { is: "(" };
    else if (token[0] === ")" || token[0] === "|") yield { is: token[0] };
    else if (repeat) yield { is: "repeat", min: Number(min), max: max ? Number(max) : undefined };
    else if (bracket) yield readClass(regex, tokens);
    else if (unicode) yield { ...PLAIN, unicodeClasses: 1 };
    else if (!flags) yield PLAIN;
  }
}

/** Reads the items between brackets, of which the first may be a `]`, and moves the cursor past them. */
function readClass(regex: string, cursor: { lastIndex: number }): Token {
  const items = new RegExp(CLASS_ITEM, "suy");
  let unicodeClasses = 0;
  let spanned = 0;
  items.lastIndex = cursor.lastIndex;
  for (let item = items.exec(regex); item; item = items.exec(regex)) {
    const { unicode, upTo } = item.groups ?? {};
    if (unicode) unicodeClasses++;
    if (upTo) spanned += Math.min(getCodePointBound(upTo), LAST_CASED);
    cursor.lastIndex = items.lastIndex + 1;
    if (regex[items.lastIndex] === "]") break;
  }
  return { is: "character", unicodeClasses, spanned };
}

function getCodePointBound(character: string): number {
  if (character.startsWith("\\x{")) return Number.parseInt(character.slice(3), 16) || 0;
  return character.startsWith("\\") ? LAST_SHORT_ESCAPE : (character.codePointAt(0) as number);
}
