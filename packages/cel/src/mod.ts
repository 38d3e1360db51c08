export {
  hasOwnership,
  isBuiltIn,
  isEnabled,
  isWellFormed,
  meetsCondition,
  namesClass,
  readName,
} from "./fields.ts";
export {
  allOf,
  anyOf,
  type Cel,
  FALSE,
  forEveryValue,
  hasPath,
  ifElse,
  isIn,
  matchesTerms,
  not,
  selectPath,
  TRUE,
  toLiteral,
} from "./syntax.ts";
