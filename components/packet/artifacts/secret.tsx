import { Lock } from "lucide-react";
import { useState, type ReactNode } from "react";
import { revealSecretAction } from "@/app/(signed-in)/(review)/actions";
import { Button } from "../../ui/button";
import { Problem } from "../../ui/notice";
import { Tag } from "../../ui/tag";
import { useAction } from "../../ui/use-action";
import { JsonValue } from "../value";

/** `id` is the proposal's, and is given only to those who may open its secrets. */
export function Secret({ id, field }: { id?: string; field: string }): ReactNode {
  const [json, setJson] = useState<string>();
  const { run, problem } = useAction();
  if (json !== undefined)
    return (
      <div>
        <JsonValue json={json} />
      </div>
    );
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Tag>
          <Lock aria-hidden />
          secret
        </Tag>
        {id ? (
          <Button small onClick={() => run(() => revealSecretAction({ id, field }), setJson)}>
            Open, on the record
          </Button>
        ) : (
          <span className="text-sm text-soft">Only its reviewers can open it.</span>
        )}
      </div>
      <Problem>{problem}</Problem>
    </>
  );
}
