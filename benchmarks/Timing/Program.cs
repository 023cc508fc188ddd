// Runs each family of index at scales 1, 16 and 64, and prints how far the miniatures' times are from the full run's.
// An argument keeps only the cases whose names contain it.
using IndexSim.Studies;
using Engine = (string Name, string Settings);
using Load = (string Name, string Mix, string Device, double Operations);

const double ThroughputLimit = 0.1;
const double TailLimit = 0.3;
const string Tail = "operations.put.latencyP99";
const string Lsm = """ "memtableSize": "16MiB", "fileSize": "16MiB", "baseLevelSize": "64MiB" """;

// A name's first word is the type.
Engine[] inPlace =
[
    ("btree-clustered", ""),
    ("btree-nonclustered", ""),
    ("btree-cow", ""),
    ("hash-linear", ""),
    ("innodb", """ "logSize": "1GiB" """),
    ("postgres", ""),
    ("sqlite", ""),
    ("lmdb", ""),
    ("gdbm", ""),
];

// Their work comes in waves, so they are measured over several rewrites of all rows.
Engine[] merging =
[
    ("lsm-leveled", Lsm),
    ("lsm-tiered", Lsm + """, "fanout": 4 """),
    ("rocksdb", Lsm),
    ("rocksdb universal", Lsm + """, "compaction": "universal" """),
    ("lsm-rolling", """ "memtableSize": "16MiB" """),
    ("index-log", """ "segmentSize": "16MiB" """),
    ("fractal-tree", """ "nodeSize": "4MiB" """),
    ("silt", """ "partitions": 1 """),
];
Load[] loads =
[
    ("flash", """ "get": 1, "put": 1 """, """ "type": "sata-ssd", "eraseBlockSize": "16MiB" """, 6e6),
    ("disk", """ "put": 1 """, """ "type": "hdd" """, 2e6),
];

bool holds = true;
Console.WriteLine("| case | stalled | ops/s | at 16 | at 64 | put p99 (ms) | at 16 | at 64 |");
Console.WriteLine("|---|---:|---:|---:|---:|---:|---:|---:|");
foreach (Load load in loads)
{
    Array.ForEach(inPlace, engine => Compare(engine, load));
    Array.ForEach(merging, engine => Compare(engine, load with { Operations = 24e6 }));
}

return holds ? 0 : 1;

void Compare(Engine engine, Load load)
{
    string name = $"{engine.Name} on {load.Name}";
    if (!args.All(name.Contains))
    {
        return;
    }

    CaseResult full = Run(engine, load, scale: 1);
    CaseResult[] small = [Run(engine, load, scale: 16), Run(engine, load, scale: 64)];
    string[] row =
    [
        name,
        $"{full["stallShare"]:0%}",
        $"{full["throughput"]:N0}",
        .. small.Select(one => Cell(one["throughput"] / full["throughput"], ThroughputLimit)),
        $"{full[Tail] * 1e3:G3}",
        .. small.Select(one => Cell(one[Tail] / full[Tail], TailLimit)),
    ];
    Console.WriteLine($"| {string.Join(" | ", row)} |");
}

string Cell(double? ratio, double limit)
{
    double error = ratio - 1 ?? double.NaN;
    string text = $"{error:+0%;-0%;0%}";
    bool isWithinLimit = Math.Abs(error) <= limit;
    holds &= isWithinLimit;
    return isWithinLimit ? text : $"**{text}**";
}

static CaseResult Run(Engine engine, Load load, int scale)
{
    string scenario = $$"""
        {
          "data": { "rows": "4M", "valueSize": 300 },
          "host": { "cache": "384MiB" },
          "workload": { "mix": { {{load.Mix}} } },
          "engines": { "type": "{{engine.Name.Split(' ')[0]}}", {{engine.Settings}} },
          "devices": { {{load.Device}}, "capacity": "32GiB" },
          "run": { "scale": {{scale}}, "operations": {{load.Operations}} }
        }
        """;
    return Study.Parse(scenario, engine.Name).Run().Results[0];
}
