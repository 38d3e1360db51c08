import { openStdout } from "@classgate/audit-publisher";
import type { Sink } from "./sink.ts";

/** Returns a sink that writes JSON lines to standard output. */
export function createJsonLinesSink(): Sink {
  const write = openStdout();
  return { concurrency: 1000, deliver: (event) => write(`${event}\n`) };
}
