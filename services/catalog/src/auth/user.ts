export interface User {
  readonly username: string;
  readonly groups: readonly string[];
}

/** Returns the namespace of a ServiceAccount user, or undefined for any other user. */
export function getServiceAccountNamespace({ username }: User): string | undefined {
  return /^system:serviceaccount:([a-z0-9-]{1,63}):[^:]+$/.exec(username)?.[1];
}
