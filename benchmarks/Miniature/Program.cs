// Runs each model at 16M rows, at full size and as two miniatures, and prints how far each is from the real thing.
// An argument keeps only the cases whose names contain it. With --figures, both sides' figures are printed too.
using IndexSim.Studies;
using Engine = (string Name, string Settings);
using Load = (string Name, string Order, string Keys);

int[] scales = [32, 256];
const string Lsm = """ "memtableSize": "16MiB", "fileSize": "16MiB", "baseLevelSize": "64MiB" """;
Engine[] engines =
[
    ("btree-clustered", """ "pageSize": "16KiB" """),
    ("lsm-leveled", Lsm),
    ("btree-nonclustered", """ "pageSize": "16KiB" """),
    ("lsm-tiered", Lsm + """, "fanout": 4 """),
    ("index-log", """ "segmentSize": "16MiB" """),
];

// These are run under the first load only. A name's first word is the type.
Engine[] others =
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
    ("forestdb", """ "segmentSize": "16MiB", "sync": "none" """),
    ("bitcask", """ "segmentSize": "16MiB" """),
    ("faster", """ "segmentSize": "16MiB" """),
    ("btree-clustered with the clock policy", """ "cachePolicy": "clock" """),
    ("lsm-tiered with the universal policy", Lsm + """, "compaction": "universal" """),
    ("lsm-leveled with the largest policy", Lsm + """, "filePriority": "largest" """),
    ("lsm-leveled with the oldest policy", Lsm + """, "filePriority": "oldest" """),
    ("lsm-leveled with the coldest policy", Lsm + """, "filePriority": "coldest" """),
];
Load[] loads = [("uniform, random load", "random", "uniform"), ("Zipfian, ascending load", "sequential", "zipfian")];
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
IEnumerable<string> headers = figures.Select(figure => $"{figure.Header} ({figure.Limit:0%})");
PrintRow(["case", "scale", .. headers]);
Console.WriteLine("|---|---:|" + string.Concat(figures.Select(_ => "---:|")));
foreach (Load load in loads)
{
    foreach (Engine engine in engines)
    {
        Compare(engine, load);
    }
}

foreach (Engine engine in others)
{
    Compare(engine, loads[0]);
}

Compare(engines[0], loads[0] with { Name = "flash with the fifo policy" }, "devices.gc=fifo");
return holds ? 0 : 1;

void Compare(Engine engine, Load load, params string[] overrides)
{
    string name = NameOf(engine, load);
    if (!filters.All(name.Contains))
    {
        return;
    }

    string[] drive = [.. DriveSettings(engine, load), .. overrides];
    CaseResult full = Run(engine, load, scale: 1, drive);
    foreach (int scale in scales)
    {
        CaseResult small = Run(engine, load, scale, drive);
        holds &= small.IsFinished && full.IsFinished;
        List<string> row = [name, $"{scale}"];
        foreach ((_, string metric, double limit) in figures)
        {
            row.Add(Cell(small[metric], full[metric], limit));
        }

        PrintRow(row);
    }
}

// The drive is sized to be 72% full at the engine's peak.
string[] DriveSettings(Engine engine, Load load)
{
    CaseResult longRun = Run(engine, load, scales[^1], $"run.operations={4 * Operations(engine)}");
    long bytes = (long)(longRun["diskSizePeak"]!.Value / 0.72);
    return [$"devices.capacity={bytes}", "devices.eraseBlockSize=64MiB"];
}

string Cell(double? small, double? full, double limit)
{
    double error = (small / full) - 1 ?? double.NaN;
    if (!double.IsFinite(error))
    {
        return "-";
    }

    string sign = error < 0 ? "-" : "+";
    string bothSides = args.Contains("--figures") ? $" ({small:G4} for {full:G4})" : "";
    string text = $"{sign}{Math.Abs(error):0.0%}{bothSides}";
    bool isWithinLimit = Math.Abs(error) <= limit;
    holds &= isWithinLimit;
    return isWithinLimit ? text : $"**{text}**";
}

static string NameOf(Engine engine, Load load) => $"{engine.Name}, {load.Name}";

// An LSM's write amplification comes in waves, as compaction sweeps its last level, so it is measured over a rewrite of
// all rows.
static double Operations(Engine engine)
{
    bool isLsm = engine.Settings.Contains("memtableSize", StringComparison.Ordinal);
    return isLsm ? 32e6 : 6e6;
}

static CaseResult Run(Engine engine, Load load, int scale, params string[] overrides)
{
    string scenario = $$"""
        {
          "data": { "rows": "16M", "loadOrder": "{{load.Order}}" },
          "host": { "cache": "512MiB" },
          "workload": { "mix": { "get": 1, "put": 1 }, "distribution": "{{load.Keys}}" },
          "engines": { "type": "{{engine.Name.Split(' ')[0]}}", {{engine.Settings}} },
          "devices": "nvme-ssd",
          "run": { "scale": {{scale}}, "operations": {{Operations(engine)}} }
        }
        """;
    return Study.Parse(scenario, NameOf(engine, load), overrides).Run().Results[0];
}

static void PrintRow(IEnumerable<string> cells) => Console.WriteLine("| " + string.Join(" | ", cells) + " |");
