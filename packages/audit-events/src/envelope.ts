export interface EventFields {
  readonly id: string;
  readonly source: string;
  readonly type: string;
  /** In milliseconds since the epoch. */
  readonly time: number;
  /** An extension attribute, omitted if undefined. */
  readonly cluster?: string | undefined;
  readonly data: unknown;
}

/** Returns a CloudEvent in JSON. */
export function encodeEvent({ id, source, type, time, cluster, data }: EventFields): string {
  return JSON.stringify({ specversion: "1.0", id, source, type, time: new Date(time).toISOString(), cluster, data });
}
