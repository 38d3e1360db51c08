import { expect, test } from "vitest";
import { createProxyAgent, getEnvironmentProxy } from "./proxy.ts";

const proxy = "http://127.0.0.1:3128";

test.each([
  ["api.example.com", "", true],
  ["api.example.com", "*", false],
  ["api.example.com", "other.test, EXAMPLE.com", false],
  ["api.example.com", "api.example.com", false],
  ["api.example.com", ".example.com", false],
  ["api.example.com", "*.example.com", false],
  ["example.com", ".example.com,*.example.com", true],
  ["api.example.com", "ample.com", true],
  ["api.example.com.", ",", true],
  ["api.example.com", "example.com:443", false],
  ["api.example.com:6443", "example.com:443", true],
  ["api.example.com", "0.0.0.0/0", true],
  ["192.0.2.7:6443", "192.0.2.0/24", false],
  ["192.0.2.7:6443", "192.0.2.8/29,192.0.2.0/33,::/0,2.7", true],
  ["192.0.2.7:6443", "192.0.2.7", false],
  ["192.0.2.7:6443", "192.0.2.7:443", true],
  ["[2001:db8::7]", "2001:db8::/32", false],
  ["[2001:db8::7]", "2001:db8:0::7", false],
  ["[2001:db8::7]:6443", "[2001:db8::7]:6443", false],
  ["[2001:db8::7]", "[2001:db8::7]:6443", true],
  ["localhost:6443", "", false],
  ["127.0.0.2", "", false],
  ["[::1]", "", false],
])("for the server %s with NO_PROXY=%j, use of the proxy is %s", (host, NO_PROXY, expected) => {
  expect(getEnvironmentProxy(`https://${host}`, { HTTPS_PROXY: proxy, NO_PROXY })).toBe(expected ? proxy : undefined);
});

test.each([
  [{ https_proxy: proxy }, proxy],
  [{ HTTPS_PROXY: "", https_proxy: proxy }, proxy],
  [{ HTTPS_PROXY: proxy, https_proxy: "http://127.0.0.1:1" }, proxy],
  [{ HTTPS_PROXY: "127.0.0.1:3128" }, proxy],
  [{ HTTPS_PROXY: proxy, no_proxy: "*" }, undefined],
  [{ HTTP_PROXY: proxy, ALL_PROXY: proxy }, undefined],
])("the variables %j select the proxy %s", (env, expected) => {
  expect(getEnvironmentProxy("https://api.example.com", env)).toBe(expected);
});

test.each(["ftp://user:secret@127.0.0.1", "http://user:secret@"])("%s is rejected without its password", (url) => {
  expect(() => createProxyAgent(url)).toThrow(/^(?!.*secret).*must be an http/);
});
