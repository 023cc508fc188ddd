using System.Text.Json.Nodes;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Scenarios;

/// <summary>One combination of a sweep's values.</summary>
internal sealed record SweepPoint(IReadOnlyList<(string Path, Node Value)> Values)
{
    public JsonObject ToJson() => new(Values.Select(value => KeyValuePair.Create(value.Path, value.Value.ToJson())));
}

internal static class Sweep
{
    /// <summary>
    /// Every combination, with the last path changing fastest. Without a sweep there is one, which sets nothing.
    /// </summary>
    public static IReadOnlyList<SweepPoint> Points(Node? sweep, Registry registry)
    {
        var binder = new Binder(_ => null);
        (string Path, Node Values)[] axes = [];
        if (sweep is not null && sweep.Text != "null" && binder.Expect(sweep, "sweep"))
        {
            axes = [.. sweep.Members.Select(axis => (axis.Key, Expand(axis.Key, axis.Value, registry, binder)))];
        }

        foreach ((int i, (string path, Node values)) in axes.Index())
        {
            if (values.AsList().Count == 0 || axes.Take(i).Any(earlier => Spelling.Same(earlier.Path, path)))
            {
                binder.Report(values, $"sweep.{path}", "List each path once, with one value or more.");
            }
        }

        double count = axes.Aggregate(1.0, (product, axis) => product * axis.Values.AsList().Count);
        if (count > Limits.Cases)
        {
            binder.Report(
                sweep!,
                "sweep",
                $"The sweep has {count:N0} points or more, and the limit is {Limits.Cases:N0} cases. Use fewer values."
            );
        }

        return binder.Problems.Count == 0 ? Combinations(axes) : throw new InputException(binder.Problems);
    }

    private static SweepPoint[] Combinations((string Path, Node Values)[] axes)
    {
        SweepPoint[] points = [new SweepPoint([])];
        foreach ((string path, Node values) in axes)
        {
            points =
            [
                .. from point in points
                from value in values.AsList()
                select new SweepPoint([.. point.Values, (path, value)]),
            ];
        }

        return points;
    }

    // An axis with its ranges written out. Text is never a range, whatever it looks like.
    private static Node Expand(string path, Node values, Registry registry, Binder binder)
    {
        string[] keys = Overrides.KeysIn(path);
        Setting? target = SettingAt(keys, registry);
        if (target?.Type == typeof(string) || Spelling.Same(keys[^1], "name"))
        {
            return values;
        }

        IEnumerable<Node> expanded = values
            .AsList()
            .SelectMany(value => SweepRange.Expand(value, $"sweep.{path}", target, binder));
        return Node.List(expanded.Take(Limits.Cases + 1), values.Origin);
    }

    // The setting that a path ends in, looked for first in the section or the kind of component that it starts with.
    private static Setting? SettingAt(string[] keys, Registry registry)
    {
        if (keys.Any(key => Spelling.Same(key, "options")))
        {
            return null;
        }

        bool IsOfSweptKind(Component component) =>
            keys[0].StartsWith($"{component.Kind}", StringComparison.OrdinalIgnoreCase);
        Type[] section = ScenarioSection.Find(keys[0]) is { IsList: false } found ? [found.Type] : [];
        Type[] owners =
        [
            .. section,
            .. registry.Components.OrderByDescending(IsOfSweptKind).Select(component => component.SettingsType),
            .. registry.Policies.All.Select(policy => policy.SettingsType),
            typeof(ScenarioHeader),
            typeof(PhaseSettings),
        ];
        return owners.SelectMany(Within).FirstOrDefault(setting => Spelling.Same(setting.Key, keys[^1]));
    }

    private static IEnumerable<Setting> Within(Type type) =>
        Setting.Of(type).Concat(Setting.Of(type).SelectMany(setting => Within(setting.ItemType ?? setting.Type)));
}
