import { beforeAll } from "vitest";
import { stopSandboxesOfPreviousDirectory } from "./shared-sandbox.ts";

beforeAll(stopSandboxesOfPreviousDirectory);
