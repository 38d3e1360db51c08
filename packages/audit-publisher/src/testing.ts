import { eventTypes } from "@classgate/audit-events";
import { Registry } from "prom-client";

/** The parts of a service that an audit sink uses, for running one inside the test's process. */
export function createTestService(config = {}) {
  const logs: string[] = [];
  const stopSteps: (() => unknown)[] = [];
  const writeLog = (fields: object, message: string) => logs.push(`${message} ${JSON.stringify(fields)}`);
  const service = {
    config: { auditBufferBytes: 1 << 20, ...config },
    registry: new Registry(),
    log: { debug() {}, info: writeLog, warn: writeLog, error: writeLog },
    onStop: (step: () => unknown) => stopSteps.push(step),
  };
  const stop = async () => {
    while (stopSteps.length > 0) await stopSteps.pop()?.();
  };
  return { service, logs, stop };
}

/** The smallest event that every publisher may send. */
export function createGapDraft(tenant: string, time = Date.now()) {
  const data = { reason: "overflow", tenant, lost: 1, from: null, to: new Date(time).toISOString() };
  return { holder: { tenant }, type: eventTypes.gap, data, time };
}
