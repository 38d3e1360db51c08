// Parses the `path` of a reference: fields, quoted map keys, and `[]` for every list item.
import { createFieldError, type FieldError } from "../fields/error.ts";
import { EACH_ITEM, type Path } from "../json.ts";

/** These bound the size and the cost of a match condition. */
const MAX_STEPS = 16;
const MAX_LISTS = 3;

const STEP = /(?:^|(?<=.)\.)(?<field>[A-Za-z_][\w-]*)|(?<=.)\[(?:(?<quote>['"])(?<key>[\w./:-]+)\k<quote>)?\]/y;

/** Returns the steps of the path `text`, or an error at `errorPath` that gives the position of the first invalid step. */
export function parseReferencePath(text: string, errorPath: Path): { steps: string[]; errors: FieldError[] } {
  const steps: string[] = [];
  for (let index = 0; index < text.length; index = STEP.lastIndex) {
    STEP.lastIndex = index;
    const groups = STEP.exec(text)?.groups;
    const step = groups && (groups.field ?? groups.key ?? EACH_ITEM);
    const [offset, detail] = step === undefined ? describeSyntaxError(text, index) : [0, getStepError(steps, step)];
    if (detail !== undefined) {
      const message = `at character ${index + offset + 1}: ${detail}`;
      return { steps: [], errors: [createFieldError("FieldValueInvalid", errorPath, message, text)] };
    }
    steps.push(step as string);
  }
  return { steps, errors: [] };
}

/** Returns the offset from `index` of the syntax error in `text`, and what is expected there. */
function describeSyntaxError(text: string, index: number): [offset: number, detail: string] {
  if (index === 0) return [0, "expected a field name, such as spec"];
  if (text[index] === ".") return [1, "expected a field name"];
  if (text[index] === "[") return [1, "expected ] for every list item, or a quoted key, as in ['example.com/key']"];
  return [0, "expected . or [; a key with other characters needs quotes, as in ['example.com/key']"];
}

function getStepError(previous: readonly string[], step: string): string | undefined {
  if (previous.length === MAX_STEPS) return `a path has at most ${MAX_STEPS} steps`;
  if (step in Object.prototype) return `${step} is a reserved name`;
  if (step !== EACH_ITEM) return undefined;
  if (previous.at(-1) === EACH_ITEM) return "a list of lists is not supported";
  const listCount = previous.filter((other) => other === EACH_ITEM).length;
  return listCount === MAX_LISTS ? `a path has at most ${MAX_LISTS} lists` : undefined;
}

/** The inverse of `parseReferencePath`. */
export function formatReferencePath(steps: readonly string[]): string {
  const parts = steps.map((step) => {
    if (step === EACH_ITEM) return "[]";
    return /^[A-Za-z_][\w-]*$/.test(step) ? `.${step}` : `['${step}']`;
  });
  return parts.join("").slice(1);
}
