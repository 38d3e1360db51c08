// The pods' entry point: `classgate serve` without the rest of the command line.
import { runBundledService } from "./services.ts";

await runBundledService(String(process.argv[2]), import.meta.url);
