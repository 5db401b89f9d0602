import { lookup } from "node:dns/promises";
import type { LookupAddress } from "node:dns";
import ipaddr from "ipaddr.js";
import { Fault } from "./fault";
import { runtime } from "./runtime";

const globalV6 = ipaddr.parseCIDR("2000::/3");

function isWithin(address: ipaddr.IPv4 | ipaddr.IPv6, entry: string): boolean {
  if (!ipaddr.isValidCIDR(entry))
    return ipaddr.isValid(entry) && ipaddr.process(entry).toString() === address.toString();
  const range = ipaddr.parseCIDR(entry);
  return range[0].kind() === address.kind() && address.match(range);
}

/** Whether an address is public, or among the addresses and ranges that the operator has listed. */
export function mayReach(text: string, listed: string[]): boolean {
  const address = ipaddr.process(text);
  const isPublic =
    address.range() === "unicast" && (address.kind() === "ipv4" || address.match(globalV6));
  return isPublic || listed.some((entry) => isWithin(address, entry));
}

/** Where a host that a user named may be reached. Connect to these, and look nothing up again. */
export async function reachableAddresses(
  host: string,
  port?: string,
): Promise<[LookupAddress, ...LookupAddress[]]> {
  const { allowPrivate: listed = [] } = runtime().config;
  const found = await lookup(host.replace(/^\[(.*)\]$/, "$1"), { all: true });
  // The demo lists its shop with a port, and so opens nothing else on its machine.
  const isListed = [host, `${host}:${port ?? ""}`].some((one) =>
    listed.includes(one.toLowerCase()),
  );
  const [first, ...rest] = found.filter(({ address }) => isListed || mayReach(address, listed));
  if (first) return [first, ...rest];
  throw new Fault(
    "private_address",
    `${host} is a private, loopback or link-local address. To use it, the operator must list it in COUNTERSIGN_ALLOW_PRIVATE.`,
  );
}
