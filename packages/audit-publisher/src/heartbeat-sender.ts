import { hostname } from "node:os";
import { getErrorMessage, repeatUntilAborted, retry, sleep, withTimeout } from "@classgate/async";
import { encodeEvent, HEARTBEAT_SUBJECT_PREFIX, type Heartbeat } from "@classgate/audit-events";
import { type Bus, JETSTREAM_TIMEOUT_MS, publishAll } from "@classgate/bus";
import type { Service } from "@classgate/service-host";

const MAX_RETRY_DELAY_MS = 5000;

export interface HeartbeatOptions {
  readonly bus: Bus | Promise<Bus>;
  readonly log: Service["log"];
  readonly source: string;
  readonly idPrefix: string;
  readonly intervalMs: number;
  /** Returns the time of the oldest event that the stream lacks, or undefined if there is none. */
  getOldestUnsentTime(): number | undefined;
}

/** Sends heartbeats. Returns a function that stops them, and sends the final one if `allStored` is true. */
export function startHeartbeats(options: HeartbeatOptions): (allStored: boolean) => Promise<void> {
  const { bus, log, source, idPrefix, intervalMs, getOldestUnsentTime } = options;
  const publisher = { source, idPrefix, hostname: hostname() };
  const stopped = new AbortController();
  let serial = 0;
  let isRegistered = false;

  const sendHeartbeat = async (final: boolean): Promise<void> => {
    const connection = await bus;
    if (stopped.signal.aborted && !final) return;
    const time = Date.now();
    const data: Heartbeat = { publisher, storedUntil: new Date(getOldestUnsentTime() ?? time).toISOString(), final };
    const id = `${idPrefix}heartbeat-${++serial}`;
    const payload = encodeEvent({ id, source, type: "dev.classgate.heartbeat.v1", time, data });
    const wasRegistered = isRegistered;
    // A heartbeat may be stored although its acknowledgement never arrives.
    isRegistered = true;
    await publishAll(connection, [{ subject: `${HEARTBEAT_SUBJECT_PREFIX}.${idPrefix}`, payload }], (_, receipt) => {
      if (receipt.problem === undefined) return;
      isRegistered = wasRegistered;
      throw new Error(receipt.problem);
    });
  };
  const onError = (err: unknown): void =>
    log.debug({ reason: getErrorMessage(err) }, "cannot publish an audit heartbeat");
  const sendPeriodically = async (): Promise<void> => {
    for (; !stopped.signal.aborted; await sleep(intervalMs, stopped.signal)) await sendHeartbeat(false);
  };
  const maxDelayMs = Math.min(intervalMs, MAX_RETRY_DELAY_MS);
  void repeatUntilAborted(sendPeriodically, { signal: stopped.signal, maxDelayMs, onError });

  return async (allStored) => {
    stopped.abort();
    if (!isRegistered || !allStored) return;
    const done = new AbortController();
    const attempts = retry(() => sendHeartbeat(true), {
      signal: done.signal,
      minTimeout: 100,
      maxTimeout: 500,
      onFailedAttempt: ({ error }) => onError(error),
    });
    await withTimeout(attempts, JETSTREAM_TIMEOUT_MS, "publish of the final heartbeat").catch((err) =>
      log.warn({ reason: getErrorMessage(err) }, "stopping with no unsent audit events, but a gap may be recorded"),
    );
    done.abort();
  };
}
