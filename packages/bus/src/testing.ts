// For tests that need a real nats-server and nothing else.
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findPrograms, PortAllocator, Reaper, waitUntil } from "@classgate/sandbox";
import { type Bus, connectBus } from "./connect.ts";

/** Connects to a server that has no TLS and no accounts. */
export async function connectPlainBus(port: number): Promise<Bus> {
  const settings = { natsUrl: [`127.0.0.1:${port}`], natsCaFile: "", natsCertFile: "", natsKeyFile: "" };
  const bus = await connectBus(settings, { tls: null, maxPingOut: 30 });
  return { ...bus, imported: bus };
}

/** Starts one server, with no TLS and no accounts. `limits` is the body of its `jetstream.limits` block. */
export async function startPlainBus(limits = ""): Promise<{ bus: Bus; port: number; stop(): Promise<void> }> {
  const directory = mkdtempSync(join(tmpdir(), "classgate-bus-"));
  const [reaper, ports] = [new Reaper(directory), new PortAllocator()];
  const port = await ports.take();
  const { "nats-server": program } = await findPrograms(["nats-server"]);
  const config = `listen: "127.0.0.1:${port}", max_payload: 4MB, jetstream { store_dir: "${directory}", limits { ${limits} } }`;
  writeFileSync(join(directory, "nats.conf"), config);
  reaper.spawn(program, ["--config", join(directory, "nats.conf")], { stdio: "ignore" });
  const bus = await waitUntil(() => connectPlainBus(port));
  return {
    bus,
    port,
    async stop() {
      await bus.nats.close();
      await reaper.close();
      ports.close();
    },
  };
}
