/** Orders strings by code unit, so that every locale and runtime sorts alike. */
export function compareStrings(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function compareByName(a: { readonly name: string }, b: { readonly name: string }): number {
  return compareStrings(a.name, b.name);
}
