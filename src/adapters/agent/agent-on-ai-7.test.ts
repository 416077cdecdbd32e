// Every test of the agent again, in an application that has installed version 7.
import { vi } from "vitest";
import "./agent.test.js";

vi.mock("ai", () => import("ai-7"));
