using System.Text.Json.Nodes;

namespace IndexSim.Studies;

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
        IReadOnlyList<(string Path, Node Values)> axes =
            sweep is null || sweep.Text == "null" || !binder.Expect(sweep, "sweep")
                ? []
                : [.. sweep.Members.Select(axis => (axis.Key, Expand(axis.Key, axis.Value, registry, binder)))];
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

        return binder.Problems.Count > 0
            ? throw new InputException(binder.Problems)
            : axes.Aggregate<(string Path, Node Values), IReadOnlyList<SweepPoint>>(
                [new SweepPoint([])],
                (points, axis) =>
                    [
                        .. points.SelectMany(point =>
                            axis.Values.AsList().Select(value => new SweepPoint([.. point.Values, (axis.Path, value)]))
                        ),
                    ]
            );
    }

    private static Node Expand(string path, Node values, Registry registry, Binder binder)
    {
        string[] keys = path.Replace("]", "", StringComparison.Ordinal).Split('.', '[');
        IEnumerable<Type> owners = ScenarioSection
            .All.Where(section => !section.IsList && Spelling.Same(section.Name, keys[0]))
            .Select(section => section.Type)
            .Concat(
                registry
                    .Components.OrderByDescending(component =>
                        keys[0].StartsWith($"{component.Kind}", StringComparison.OrdinalIgnoreCase)
                    )
                    .Select(component => component.SettingsType)
            )
            .Concat([typeof(ScenarioHeader), typeof(PhaseSettings)]);
        Setting? target = keys.Any(key => Spelling.Same(key, "options"))
            ? null
            : owners.SelectMany(Within).FirstOrDefault(setting => Spelling.Same(setting.Key, keys[^1]));
        return target?.Type == typeof(string) || Spelling.Same(keys[^1], "name")
            ? values
            : Node.List(
                values
                    .AsList()
                    .SelectMany(value => SweepRange.Expand(value, $"sweep.{path}", target, binder))
                    .Take(Limits.Cases + 1),
                values.Origin
            );
    }

    private static IEnumerable<Setting> Within(Type type) =>
        Setting.Of(type).Concat(Setting.Of(type).SelectMany(setting => Within(setting.ItemType ?? setting.Type)));
}
