import { BufferedSink, type SinkHost } from "./buffered-sink.ts";
import type { AuditSink } from "./sink.ts";
import { printEvents } from "./stdout.ts";

/** Returns a sink that writes one CloudEvent per line. While the pipe is full, events wait in the bounded buffer. */
export function createStdoutSink(service: SinkHost, source: string): AuditSink {
  return new BufferedSink(service, source, {
    absent: false,
    async deliver(events, settle) {
      await printEvents(events);
      for (const event of events) settle(event, true);
    },
    async close({ length: lost }) {
      if (lost > 0) service.log.error({ lost }, "stopping with audit events that were not delivered");
    },
  });
}
