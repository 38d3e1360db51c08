import { isObject, type JsonObject, type Path } from "@classgate/policy";
import type { State } from "js-yaml";
import { MERGE_TAG } from "./schema.ts";

/** A parsed value and its source line. A map's children alternate between keys and values. */
export interface SourceNode {
  value: unknown;
  /** Zero-based. */
  line: number;
  children: SourceNode[] | undefined;
  isMergeKey: boolean;
}

/** The placeholder for a List item that has been emitted. */
const EMITTED_ITEM: SourceNode = { value: null, line: 0, children: undefined, isMergeKey: false };

/**
 * Builds the source tree of each document from the parser's events. A List's items are emitted one at a time and
 * omitted from the tree, since a parsed item uses twelve times the memory of its text.
 */
export class SourceTreeBuilder {
  readonly documents: SourceNode[] = [];
  /** True after the first anchor. Items are then retained, so that alias expansion can be checked against a limit. */
  hasAnchors = false;
  /** The text offset at which the last emitted item ends. */
  emittedOffset = 0;
  /** The nodes whose parent is still open, and the index among them of each open node's first child. */
  readonly #closedNodes = this.documents;
  readonly #childStartIndexes: number[] = [];
  readonly #emitItem: (item: SourceNode) => void;
  /** The index at which the children of a List's next item will start. Those of its descendants start later. */
  #nextItemIndex = -1;

  constructor(emitItem: (item: SourceNode) => void) {
    this.#emitItem = emitItem;
  }

  readonly handleEvent = (event: "open" | "close", state: State): void => {
    const { anchor, tag } = state as State & { anchor?: string | null; tag: string };
    if (anchor) this.hasAnchors = true;
    if (event === "open") {
      this.#childStartIndexes.push(this.#closedNodes.length);
      return;
    }
    const start = this.#childStartIndexes.pop() ?? 0;
    const first = this.#closedNodes[start];
    // The parser first tries every value as a map's key, and so reports it inside itself.
    if (first && this.#closedNodes.length === start + 1 && first.value === state.result) return;
    const children = first && this.#closedNodes.splice(start);
    if (children && state.kind === "mapping") mergeInOrder(state.result, children);
    const node = { value: state.result, line: first?.line ?? state.line, children, isMergeKey: tag === MERGE_TAG };
    if (start === this.#nextItemIndex && !this.hasAnchors && hasType(node.value)) {
      this.#emitItem(node);
      this.emittedOffset = state.position;
      state.result = null;
      this.#nextItemIndex = this.#closedNodes.push(EMITTED_ITEM);
      return;
    }
    if (start < this.#nextItemIndex) this.#nextItemIndex = -1;
    this.#closedNodes.push(node);
    if (node.value === "items" && this.#isTopLevelKey(start)) this.#nextItemIndex = start + 1;
  };

  #isTopLevelKey(start: number): boolean {
    const [root = 0] = this.#childStartIndexes;
    return this.#childStartIndexes.every((each) => each === root) && (start - root) % 2 === 0;
  }
}

function hasType(value: unknown): boolean {
  return isObject(value) && typeof value.apiVersion === "string" && typeof value.kind === "string";
}

/** For kubectl, `<<` overrides the keys above it. The parser follows the specification, in which it never does. */
function mergeInOrder(map: JsonObject, children: readonly SourceNode[]): void {
  if (!children.some(({ isMergeKey }, index) => isMergeKey && index > 0)) return;
  const written = new Map(Object.entries(map));
  // Every key is already an own property, so assigning `__proto__` sets no prototype.
  const setValue = (key: string, value: unknown): unknown => written.has(key) && Reflect.set(map, key, value);
  for (let index = 0; index < children.length; index += 2) {
    const { value: key, isMergeKey } = children[index] as SourceNode;
    const value = children[index + 1]?.value;
    if (!isMergeKey) setValue(String(key), written.get(String(key)));
    else
      for (const source of [value].flat().filter(isObject).reverse())
        for (const pair of Object.entries(source)) setValue(...pair);
  }
}

/** Returns the line of the key or item at `path`, or of its nearest ancestor if it is absent or comes from an alias. */
export function findLine(root: SourceNode, path: Path): number {
  let node: SourceNode | undefined = root;
  let { line } = root;
  for (const segment of path) {
    const { children, value } = node as SourceNode;
    if (children === undefined) break;
    const expected = (value as Record<string | number, unknown>)[segment];
    if (Array.isArray(value)) {
      // An empty item has no node.
      node =
        children[segment as number]?.value === expected
          ? children[segment as number]
          : children.find((item) => item.value === expected);
      line = node?.line ?? line;
    } else {
      const index = children.findLastIndex(
        (key, keyIndex) => key.value === segment && children[keyIndex + 1]?.value === expected,
      );
      node = index < 0 ? undefined : children[index + 1];
      line = children[index]?.line ?? line;
    }
    if (node === undefined) break;
  }
  return line;
}
