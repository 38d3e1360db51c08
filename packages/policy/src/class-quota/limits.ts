/** The limits of ClassQuotas. They bound the size of a ledger, of a status and of a match condition. */
export const quotaLimits = {
  /** In the whole cluster. */
  quotas: 100,
  /** For each kind of class, in one quota. */
  items: 16,
  /** In one item. */
  names: 64,
  resources: 16,
  /** Of one quota. */
  groups: 5_000,
  /** Of one group: the admitted objects that the controller has not counted yet. */
  reservations: 1_000,
  /** The groups that a status lists. */
  statusGroups: 150,
} as const;
