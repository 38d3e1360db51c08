import { getErrorMessage } from "@classgate/async";
import { type Bus, busSettings, connectBus } from "@classgate/bus";
import { parseConfig } from "@classgate/config";

/** Runs `operation` on the NATS connection that the environment configures, and then closes it. */
export async function withBus<T>(operation: (bus: Bus) => Promise<T>): Promise<T> {
  const config = parseConfig(busSettings, process.env);
  // A pager that stops reading can block this process, which must not then treat the NATS connection as dead.
  const bus = await connectBus(config, { timeout: 10_000, pingInterval: 5000 }).catch((cause) => {
    throw new Error(`cannot reach NATS at ${config.natsUrl.join(", ")}: ${getErrorMessage(cause)}`);
  });
  try {
    return await operation(bus);
  } finally {
    await bus.nats.close();
  }
}
