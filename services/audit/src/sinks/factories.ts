import type { SinkName } from "@classgate/audit-events";
import { type Config, ConfigError } from "@classgate/config";
import type { KubeClient } from "@classgate/kube";
import type { settings } from "../settings.ts";
import { EventsSink } from "./events.ts";
import { createHttpSink } from "./http.ts";
import type { Sink } from "./sink.ts";
import { createJsonLinesSink } from "./stdout.ts";

const sinkFactories: Record<SinkName, (config: Config<typeof settings>, client: KubeClient) => Sink> = {
  stdout: () => createJsonLinesSink(),
  events: (_config, client) => new EventsSink(client),
  http({ sinkUrl, sinkTokenFile }) {
    if (sinkUrl === undefined) throw new ConfigError("CLASSGATE_SINK_URL must be set for the http sink");
    return createHttpSink(sinkUrl, sinkTokenFile);
  },
};

export function createSinks(config: Config<typeof settings>, client: KubeClient): Map<string, Sink> {
  return new Map(config.sinks.map((name) => [name, sinkFactories[name](config, client)]));
}
