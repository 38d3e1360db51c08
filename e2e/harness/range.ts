/** Returns the results of `create` for each index from 0 to `length` - 1. */
export function createRange<T>(length: number, create: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => create(index));
}
