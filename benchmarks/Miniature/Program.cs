// Runs each model at 16M rows, at full size and as two miniatures, and prints how far each is from the real thing.
// An argument keeps only the cases whose names contain it. With --figures, both sides' figures are printed too.
using IndexSim.Studies;

int[] scales = [32, 256];
const string Lsm = """ "memtableSize": "16MiB", "fileSize": "16MiB", "baseLevelSize": "64MiB" """;
(string Name, string Settings)[] engines =
[
    ("btree-clustered", """ "pageSize": "16KiB" """),
    ("lsm-leveled", Lsm),
    ("btree-nonclustered", """ "pageSize": "16KiB" """),
    ("lsm-tiered", Lsm + """, "fanout": 4 """),
    ("index-log", """ "segmentSize": "16MiB" """),
];

// These are run under the first load only.
(string Name, string Settings)[] others =
[
    ("btree-cow", """ "pageSize": "16KiB" """),
    ("innodb", """ "logSize": "1GiB" """),
    ("lsm-rolling", """ "memtableSize": "16MiB" """),
    ("lsm-lazy", Lsm),
    ("cassandra", """ "memtableSize": "16MiB", "minRunSize": "12MiB" """),
    ("fractal-tree", """ "nodeSize": "4MiB" """),
    ("hash-linear", """ "pageSize": "16KiB" """),
    ("hash-extendible", """ "pageSize": "16KiB" """),
    ("silt", """ "partitions": 1 """),
    ("wisckey", Lsm + """, "segmentSize": "16MiB" """),
    ("forestdb", """ "segmentSize": "16MiB" """),
    ("bitcask", """ "segmentSize": "16MiB" """),
    ("faster", """ "segmentSize": "16MiB" """),
];
(string Name, string Load, string Mix, string Keys, string Device)[] loads =
[
    ("uniform, random load", "random", """ "get": 1, "put": 1 """, "uniform", "nvme-ssd"),
    ("Zipfian, ascending load", "sequential", """ "get": 1, "put": 1 """, "zipfian", "nvme-ssd"),
    ("puts on a disk", "random", """ "put": 1 """, "uniform", "hdd"),
];
(string Header, string Metric, double Limit)[] figures =
[
    ("space", "spaceAmp", 0.05),
    ("reads", "readsPerOp", 0.05),
    ("comparisons", "comparisonsPerOp", 0.05),
    ("write-amp", "writeAmp", 0.08),
    ("flash-amp", "flashAmp", 0.1),
    ("throughput", "throughput", 0.1),
    ("get p99", "operations.get.latencyP99", 0.3),
];

string[] filters = [.. args.Where(argument => argument != "--figures")];
bool holds = true;
Console.WriteLine(
    $"| case | scale | {string.Join(" | ", figures.Select(figure => $"{figure.Header} ({figure.Limit:0%})"))} |"
);
Console.WriteLine($"|---|---:|{string.Concat(figures.Select(_ => "---:|"))}");
foreach (
    var (load, engine) in loads
        .SelectMany(load => engines.Select(engine => (load, engine)))
        .Concat(others.Select(engine => (loads[0], engine)))
)
{
    string name = $"{engine.Name}, {load.Name}";
    if (!filters.All(name.Contains))
    {
        continue;
    }

    // An LSM's write amplification comes in waves, as compaction sweeps its last level, so it is measured over a
    // rewrite of all rows.
    double operations =
        !engine.Settings.Contains("memtableSize", StringComparison.Ordinal) ? 6e6
        : load.Device == "hdd" ? 16e6
        : 32e6;
    CaseResult Run(int scale, params string[] overrides) =>
        Study
            .Parse(
                $$"""
                {
                  "data": { "rows": "16M", "loadOrder": "{{load.Load}}" }, "host": { "cache": "512MiB" },
                  "workload": { "mix": { {{load.Mix}} }, "distribution": "{{load.Keys}}" },
                  "engines": { "type": "{{engine.Name}}", {{engine.Settings}} }, "devices": "{{load.Device}}", "run": { "scale": {{scale}}, "operations": {{operations}} }
                }
                """,
                name,
                overrides
            )
            .Run()
            .Results[0];

    // The drive is sized to be 72% full at the engine's peak.
    string[] drive =
    [
        $"devices.capacity={(long)(Run(scales[^1], $"run.operations={4 * operations}")["diskSizePeak"]!.Value / 0.72)}",
        .. load.Device == "hdd" ? [] : (string[])["devices.eraseBlockSize=64MiB"],
    ];
    CaseResult full = Run(1, drive);
    foreach (int scale in scales)
    {
        CaseResult small = Run(scale, drive);
        holds &= small.IsFinished && full.IsFinished;
        Console.WriteLine(
            $"| {name} | {scale} | "
                + $"{string.Join(" | ", figures.Select(figure => Cell(small[figure.Metric], full[figure.Metric], figure.Limit)))} "
                + "|"
        );
    }
}

return holds ? 0 : 1;

string Cell(double? small, double? full, double limit)
{
    if ((small / full) - 1 is not { } error || !double.IsFinite(error))
    {
        return "-";
    }

    string text =
        $"{(error < 0 ? "-" : "+")}{Math.Abs(error):0.0%}{(args.Contains("--figures") ? $" ({small:G4} for {full:G4})" : "")}";
    holds &= Math.Abs(error) <= limit;
    return Math.Abs(error) <= limit ? text : $"**{text}**";
}
