export { type Config, ConfigError, type Environment, parseConfig, type Settings, setting } from "./config.ts";
