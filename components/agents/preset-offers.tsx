import Link from "next/link";
import type { ReactNode } from "react";
import type { OpenOffer } from "@/lib/policy/answer-preset";
import { Notice } from "../ui/notice";

export function PresetOffers({ offers }: { offers: OpenOffer[] }): ReactNode {
  return offers.map(({ agent, name, path }) => (
    <Notice key={path} tone="accent">
      <b>
        {agent} offers the preset {name}:
      </b>{" "}
      rules and action types that do nothing until you accept them.{" "}
      <Link href={path} prefetch={false} className="font-medium link">
        Read the preset
      </Link>
    </Notice>
  ));
}
