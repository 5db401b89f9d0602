import { useState, type ReactNode } from "react";
import { tryConnectorAction } from "@/app/(signed-in)/settings/connectors/actions";
import type { Trial } from "@/lib/connectors/try-out";
import type { Connector } from "@/lib/gate/connector";
import { pathsIn } from "@/lib/gate/template";
import { Request } from "../packet/request";
import { JsonValue } from "../packet/value";
import { Button } from "../ui/button";
import { Input, TextArea } from "../ui/field";
import { Form, Submit, type Typed } from "../ui/form";
import { Problem } from "../ui/notice";
import { Section } from "../ui/page";
import { useAction } from "../ui/use-action";
import { paramsOf } from "./agent-side";

export function TryIt({
  connector,
  onClose,
}: {
  connector: Connector;
  onClose: () => void;
}): ReactNode {
  const { run, busy, problem } = useAction();
  const [trial, setTrial] = useState<Trial>();
  const blank = Object.fromEntries(paramsOf(connector).map((name) => [name, ""]));

  function send({ text }: Typed): void {
    const typed = { target: text("target"), onBehalfOf: text("for"), params: text("params") };
    setTrial(undefined);
    run(() => tryConnectorAction({ id: connector.id, ...typed }), setTrial);
  }

  return (
    <Form
      aria-label="Try it"
      className="grid grid-cols-1 gap-3 rounded-lg bg-page p-3"
      onSend={send}
    >
      <p>
        This reads the facts with the real credential, and shows the request.{" "}
        <b className="font-semibold">The request is not sent.</b>
      </p>
      <div className="grid grid-cols-1 gap-3 md:grid-cols-2">
        {connector.target && (
          <Input
            label={`Target: the ${connector.target}’s id`}
            name="target"
            autoComplete="off"
            required
          />
        )}
        {pathsIn(connector).includes("onBehalfOf") && <Input label="On behalf of" name="for" />}
        <TextArea
          label="Params, as JSON"
          name="params"
          className="[&_textarea]:font-mono"
          rows={1}
          spellCheck={false}
          defaultValue={JSON.stringify(blank)}
        />
      </div>
      <Problem>{problem}</Problem>
      <div className="flex flex-wrap gap-2">
        <Submit small busy={busy}>
          Show the request
        </Submit>
        <Button small onClick={onClose}>
          Close
        </Button>
      </div>
      <div role="status" className="grid grid-cols-1 gap-3 empty:hidden">
        {trial?.facts && (
          <Section title="The facts, as read just now">
            <div>
              <JsonValue json={trial.facts} />
            </div>
          </Section>
        )}
        {trial && (
          <Section title="The request that a grant would send">
            <Request request={trial.request} />
          </Section>
        )}
      </div>
    </Form>
  );
}
