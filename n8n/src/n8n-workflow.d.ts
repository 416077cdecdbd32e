/** The part of n8n's API that the node uses. n8n supplies the package, and `npm run test:n8n` runs against it. */
declare module "n8n-workflow" {
  export interface INode {
    id?: string;
    name: string;
  }

  export interface INodeProperties {
    displayName: string;
    name: string;
    type: "string" | "number" | "boolean" | "options" | "collection";
    default: string | number | boolean | Record<string, never>;
    description?: string;
    placeholder?: string;
    noDataExpression?: boolean;
    typeOptions?: { rows?: number; minValue?: number; numberPrecision?: number };
    displayOptions?: { show: Record<string, string[]> };
    options?: INodeProperties[] | { name: string; value: string; description: string }[];
  }

  export interface INodeTypeDescription {
    displayName: string;
    name: string;
    icon: `file:${string}`;
    group: string[];
    version: number;
    description: string;
    defaults: { name: string };
    codex: { categories: string[]; subcategories: Record<string, string[]>; alias: string[] };
    credentials: ({ name: string; required: boolean } & Pick<INodeProperties, "displayOptions">)[];
    inputs: { displayName: string; type: "ai_languageModel"; required: boolean; maxConnections: number }[];
    outputs: "ai_memory"[];
    outputNames: string[];
    properties: INodeProperties[];
  }

  type Items = { json: object }[][];

  export interface ISupplyDataFunctions {
    logger: { warn(message: string, details?: object): void };
    getNode(): INode;
    getWorkflow(): { id?: string };
    /** The workflow's time zone, or else the instance's. */
    getTimezone(): string;
    getChatTrigger(): INode | null;
    getNodeParameter(name: string, itemIndex: number, fallback?: unknown): unknown;
    evaluateExpression(expression: string, itemIndex: number): unknown;
    getCredentials<Credentials extends object>(type: string): Promise<Credentials>;
    getInputConnectionData(type: "ai_languageModel", itemIndex: number): Promise<unknown>;
    getExecutionCancelSignal(): AbortSignal | undefined;
    addInputData(type: "ai_memory", data: Items): { index: number };
    addOutputData(type: "ai_memory", index: number, data: Items | NodeOperationError): void;
    addExecutionHints(...hints: { message: string; type: "warning"; location: "outputPane" }[]): void;
  }

  export class NodeOperationError extends Error {
    constructor(node: INode, message: string, options: { functionality: "configuration-node" });
  }
}
