"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Empty } from "./empty";

export function Failure(): ReactNode {
  return (
    <Empty icon={CircleAlert} title="This page could not be loaded">
      <p>
        Countersign or its database may be restarting. Nothing runs without a decision meanwhile. If
        this goes on, the server’s log says why.
      </p>
      <Button onClick={() => location.reload()}>Try again</Button>
    </Empty>
  );
}
