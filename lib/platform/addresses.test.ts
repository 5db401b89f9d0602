import { expect, test } from "vitest";
import { mayReach } from "./addresses";

test.for([
  ...[
    "127.0.0.1",
    "0.0.0.0",
    "10.1.2.3",
    "172.16.0.1",
    "192.168.1.1",
    "169.254.0.1",
    "100.64.0.1",
    "224.0.0.1",
  ],
  ...[
    "::1",
    "::",
    "fe80::1",
    "fd00::1",
    "::ffff:10.1.2.3",
    "::a01:203",
    "64:ff9b::a01:203",
    "2002:a01:203::",
  ],
])("%s is out of reach until it is listed", (address) => {
  expect(mayReach(address, ["mail.internal", "192.168.2.0/24", "fc00::/16"])).toBe(false);
  expect(mayReach(address, [address])).toBe(true);
});

test("public addresses and listed ranges are in reach", () => {
  for (const address of ["172.32.0.1", "2600::1", "::ffff:172.32.0.1"])
    expect(mayReach(address, [])).toBe(true);
  for (const address of ["10.1.2.3", "::ffff:10.1.2.3"])
    expect(mayReach(address, ["fd00::/8", "10.1.0.0/16"])).toBe(true);
});
