export const EXIT = {
  ok: 0,
  /** The command completed, and found violations or errors. */
  findings: 1,
  /** Bad input or usage, or any other error that prevented the command from completing. */
  failure: 2,
  undecided: 3,
} as const;
