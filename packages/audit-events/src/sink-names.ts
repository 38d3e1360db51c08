/** Where the audit service can send the stream. Its table of sinks, its chart and NATS's accounts derive from this list. */
export const sinkNames = ["stdout", "http", "events"] as const;
export type SinkName = (typeof sinkNames)[number];

/** Returns the name of the durable consumer of the sink `name`. Subscribers have no permission to use it. */
export function getSinkDurableName(name: string): string {
  return `sink-${name}`;
}
