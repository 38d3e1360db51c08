#!/usr/bin/env node
import { basename } from "node:path";
import { createProgram } from "./program.ts";
import { runProgram } from "./run.ts";

const isPlugin = basename(process.argv[1] ?? "").startsWith("kubectl-");

await runProgram(createProgram(isPlugin ? "kubectl classgate" : "classgate", import.meta.url));
