import { isDeepStrictEqual } from "node:util";
import { JetStreamApiCodes, JetStreamApiError, type StreamConfig } from "@nats-io/jetstream";
import type { Bus } from "./connect.ts";

/** Creates a stream, or updates an existing one to match `config`. */
export async function ensureStream({ jsm }: Bus, config: Partial<StreamConfig> & { name: string }): Promise<void> {
  const info = await jsm.streams.info(config.name).catch((err) => {
    if (err instanceof JetStreamApiError && err.code === JetStreamApiCodes.StreamNotFound) return undefined;
    throw err;
  });
  if (!info) await jsm.streams.add(config);
  else if (!isDeepStrictEqual({ ...info.config, ...config }, info.config))
    await jsm.streams.update(config.name, config);
}
