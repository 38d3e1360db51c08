import { Argument, Command } from "commander";
import { runBundledService, SERVICES } from "../services.ts";

export function createServeCommand(entryUrl: string): Command {
  return new Command("serve")
    .description("run one service, configured by CLASSGATE_* variables")
    .addArgument(new Argument("<service>", "the service to run").choices(SERVICES))
    .addHelpText("after", "\nExample:\n  CLASSGATE_NATS_URL=tls://127.0.0.1:4222 ... classgate serve admission")
    .action((name: string) => runBundledService(name, entryUrl));
}
