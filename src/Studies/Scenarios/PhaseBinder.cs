using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;
using IndexSim.Workloads;

namespace IndexSim.Studies.Scenarios;

/// <summary>The sections of a scenario that a phase takes its defaults from.</summary>
internal sealed record PhaseDefaults(
    Node WorkloadNode,
    WorkloadSettings Workload,
    Node? RunNode,
    RunSettings Run,
    DataSettings Data
);

/// <summary>Binds a scenario's phases, each laid over the scenario's own workload and run.</summary>
internal sealed class PhaseBinder(Registry registry, Binder binder, ComponentBinder components, PhaseDefaults defaults)
{
    /// <param name="section">The phases as written. A scenario with none has one, called main.</param>
    /// <param name="root">The scenario, for the place of a problem that has no other.</param>
    public List<PhaseSpec> Bind(Node? section, Node root)
    {
        IReadOnlyList<Node> nodes = section?.AsList() ?? [];
        List<PhaseSpec> phases = [];
        if (nodes.Count > Limits.Phases)
        {
            binder.Report(section!, "phases", $"The most phases allowed is {Limits.Phases:N0}.");
            return phases;
        }

        if (nodes.Count == 0)
        {
            return [BindOne(Node.EmptyObject((defaults.RunNode ?? root).Origin), "run", "main", phases)];
        }

        foreach ((int i, Node node) in nodes.Index())
        {
            string usualName = nodes.Count == 1 ? "main" : $"phase {i + 1}";
            phases.Add(BindOne(node, $"phases[{i}]", usualName, phases));
        }

        return phases;
    }

    private PhaseSpec BindOne(Node node, string path, string usualName, List<PhaseSpec> earlier)
    {
        PhaseSettings phase = binder.Bind<PhaseSettings>(node, path, "workload");
        WorkloadSettings workload = BindWorkload(node["workload"], $"{path}.workload");
        RunLength length = phase.Operations is null && phase.Duration is null ? defaults.Run : phase;
        string name = phase.Name ?? usualName;
        if (earlier.Exists(other => other.Name == name))
        {
            binder.Report(node, path, $"Two phases are called \"{name}\". Give each a name of its own.");
        }

        Check(node, path, workload, length);

        // A workload with a length of its own, such as a trace, runs once through with no warm-up.
        long? natural = binder.Problems.Count == 0 ? workload.NaturalLength(defaults.Data) : null;
        long? warmup = node["warmup"] is null ? defaults.Run.Warmup : phase.Warmup;
        warmup ??= natural is null ? null : 0;
        long? operations = length.Operations ?? (length.Duration is null ? natural : null);
        if (workload is MixSettings mix)
        {
            workload = mix with { Mix = mix.Mix.AsShares() };
        }

        return new PhaseSpec(name, workload, warmup, operations, length.Duration) { FillTo = phase.FillTo };
    }

    private void Check(Node node, string path, WorkloadSettings workload, RunLength length)
    {
        if (defaults.Run.Mode == RunMode.Count && length.Duration is not null && workload.Rate is null)
        {
            binder.Report(
                node["duration"] ?? defaults.RunNode?["duration"] ?? node,
                $"{path}.duration",
                "Count mode has no clock. Give operations in place of a duration, or use timed mode."
            );
        }

        if (binder.Problems.Count == 0 && workload.Schema() != defaults.Workload.Schema())
        {
            binder.Report(
                node["workload"]!,
                $"{path}.workload",
                "Phases share one database, and this workload has other tables than the scenario's own."
            );
        }
    }

    private WorkloadSettings BindWorkload(Node? own, string path)
    {
        if (own is null)
        {
            return defaults.Workload;
        }

        Node given = own.AsComponent();
        return components.BindWorkload(InheritedBy(given).Under(given), path)?.Settings ?? defaults.Workload;
    }

    // A phase that names another benchmark runs that one's operations, and inherits only the other keys that it has.
    private Node InheritedBy(Node own)
    {
        Node workload = defaults.WorkloadNode;
        Component? type = registry.Find(own["type"]?.Text ?? "");
        if (type is null || type == registry.Find(workload["type"]?.Text ?? "mix"))
        {
            return workload;
        }

        bool IsInherited(string key) =>
            Setting.Find(type.SettingsType, key) is { } setting
            && (type.Name == "mix" || setting.Key is not ("mix" or "transactions"));
        return workload with { Members = [.. workload.Members.Where(member => IsInherited(member.Key))] };
    }
}
