using System.Text.Json;
using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Teaching;

namespace IndexSim.Reports.Views;

/// <summary>The five-minute rule with numbers in it.</summary>
public static class FiveMinuteView
{
    /// <summary>The rule at several page sizes, naming the device that gave their IOPS if one did.</summary>
    public static Document Of(BreakEven rule, IReadOnlyList<BreakEven> bySize, string? device)
    {
        Block[] blocks =
        [
            .. Working(rule),
            Columns.Table(
                bySize,
                new(">page", one => Figure.Bytes(one.PageSize)),
                new(">IOPS", one => Figure.Number(one.Iops)),
                new(">break-even", one => Figure.Time(one.Seconds))
            ),
            new Paragraph(
                device is null
                    ? "These hold IOPS fixed. A real device does fewer large reads, so its interval levels off: "
                        + "see it with --device NAME."
                    : $"IOPS come from the model of {device}. "
                        + "Once bandwidth limits them, a larger page no longer shortens the interval."
            ),
        ];
        return new Document(
            blocks,
            () => With(Record(rule), "pageSizes", bySize.Select(Record)),
            () => bySize.Select(Record)
        );
    }

    /// <summary>The rule beside the cache sizes that were simulated for a case.</summary>
    public static Document Of(BreakEven rule, string subject, IReadOnlyList<CachePoint> points)
    {
        CachePoint best = points.MinBy(point => point.Cost)!;
        Block[] blocks =
        [
            .. Working(rule),
            new Heading(subject),
            Columns.Table(
                points,
                new(">cache", point => Figure.Bytes(point.Cache)),
                new(">reads/s", point => Figure.Number(point.Reads)),
                new(">RAM cost", point => Figure.Number(point.RamCost)),
                new(">IO cost", point => Figure.Number(point.IoCost)),
                new(">total", point => Figure.Number(point.Cost)),
                new(">coldest page", point => Figure.Time(point.ColdestInterval)),
                new("", point => point == best ? "cheapest" : "")
            ),
            new Paragraph(Conclusion(rule, points, best)),
            .. ColdCaches(points),
        ];
        IEnumerable<JsonObject> Records() =>
            points.Select(point => (JsonObject)JsonSerializer.SerializeToNode(point, JsonSerializerOptions.Web)!);
        JsonObject Json()
        {
            JsonObject json = Record(rule);
            json["cheapestCache"] = best.Cache;
            json["coldestPageSeconds"] = best.ColdestInterval;
            return With(json, "caches", Records());
        }

        return new Document(blocks, Json, Records);
    }

    /// <summary>The published examples.</summary>
    public static Document Eras()
    {
        Sheet table = Columns.Table(
            Era.All,
            new("source", era => era.Source),
            new(">page", era => Figure.Bytes(era.Rule.PageSize)),
            new(">IOPS", era => Formula.Text($"{era.Rule.Iops}")),
            new(">device", era => Formula.Text($"{era.Rule.DevicePrice}")),
            new(">RAM/GiB", era => Formula.Text($"{era.Rule.RamPrice}")),
            new(">gives", era => Figure.Time(era.Rule.Seconds)),
            new(">said", era => era.Published ?? Figure.Absent)
        );
        return new Document(
            [
                new Heading("The five-minute rule over thirty years"),
                table,
                new Paragraph(
                    "Disks come first, then SATA flash, then NVMe flash. Prices are US dollars of the day. "
                        + "The NVMe line is the samsung-960-evo preset with Appuswamy's price of RAM. "
                        + "The page of 1997, and the IOPS and prices of the disks from 1997 on, are unverified."
                ),
            ],
            Era.All.Select(era => Record(era.Source, era.Rule))
        );
    }

    private static Block[] ColdCaches(IReadOnlyList<CachePoint> points)
    {
        if (points.FirstOrDefault(point => point is { ColdestInterval: null, Reads: > 0 }) is not { } cold)
        {
            return [];
        }

        string text =
            $"The cache of {Figure.Bytes(cold.Cache)} missed no page that it had evicted. Its reads are of pages that "
            + "it had never held, so they may not last, and more RAM would not save them.";
        return [new Paragraph(text)];
    }

    private static string Conclusion(BreakEven rule, IReadOnlyList<CachePoint> points, CachePoint best)
    {
        if (best == points[0])
        {
            return "The smallest cache is the cheapest: "
                + "at this rate few pages are touched often enough to pay for RAM.";
        }

        if (best.ColdestInterval is null || best == points[^1])
        {
            return $"The cheapest cache, {Figure.Bytes(best.Cache)}, holds all that is read: "
                + "even its coldest page pays for its RAM.";
        }

        return $"The cheapest cache is {Figure.Bytes(best.Cache)}. Its coldest pages are touched once in "
            + $"{Figure.Time(best.ColdestInterval)}, and the rule says {Figure.Time(rule.Seconds)}.";
    }

    private static Block[] Working(BreakEven rule) =>
        [
            new Heading("The five-minute rule"),
            new Facts([
                ("break-even", "= (pages per GiB / IOPS) x (device price / RAM price per GiB)"),
                (
                    "",
                    Formula.Text($"= ({rule.PagesPerGiB} / {rule.Iops}) x ({rule.DevicePrice:#,0.####} / ")
                        + Formula.Text($"{rule.RamPrice:#,0.####})")
                ),
                ("", Formula.Text($"= {rule.Seconds} s")),
            ]),
            new Paragraph(
                $"Keep a page of {Figure.Bytes(rule.PageSize)} in RAM if it is read more often than once in "
                    + $"{Figure.Time(rule.Seconds)}."
            ),
        ];

    private static JsonObject With(JsonObject json, string key, IEnumerable<JsonObject> items)
    {
        json[key] = new JsonArray([.. items]);
        return json;
    }

    private static JsonObject Record(string source, BreakEven rule)
    {
        JsonObject record = Record(rule);
        record.Insert(0, "source", source);
        return record;
    }

    private static JsonObject Record(BreakEven rule) =>
        new()
        {
            ["breakEvenSeconds"] = rule.Seconds,
            ["pageSize"] = rule.PageSize,
            ["iops"] = rule.Iops,
            ["devicePrice"] = rule.DevicePrice,
            ["ramPrice"] = rule.RamPrice,
        };
}
