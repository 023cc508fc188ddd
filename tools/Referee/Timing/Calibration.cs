using System.Text.Json.Nodes;
using IndexSim.Cli.Output;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Referee.Engines;
using IndexSim.Referee.Playing;
using IndexSim.Studies;

namespace IndexSim.Referee.Timing;

/// <summary>The CPU time of one operation on cached data, in seconds, on the reference processor and here.</summary>
internal sealed record CpuTest(string Engine, string Operation, double Reference, double Here)
{
    public double Speed => Reference / Here;
}

/// <summary>How this machine's processor compares with the one that the presets' costs are for.</summary>
internal sealed record Calibration(IReadOnlyList<CpuTest> Tests, Duration WakeUp)
{
    private static readonly string[] Operations = ["get", "scan", "update"];

    // Nothing is synced, and the log is large enough for no checkpoint to start.
    private static readonly (string Preset, string Options)[] Engines =
    [
        ("rocksdb", """{ "compression": "kNoCompression", "filter_policy": "bloomfilter:10" }"""),
        ("innodb", """{ "innodb_log_file_size": "256M", "innodb_flush_log_at_trx_commit": 0 }"""),
        ("postgres", """{ "synchronous_commit": "off" }"""),
    ];

    /// <summary>The geometric mean, so that a test that is twice as slow weighs as much as one twice as fast.</summary>
    public double Speed => Math.Exp(Tests.Average(test => Math.Log(test.Speed)));

    /// <summary>A server that is not installed is left out. RocksDB comes with the referee.</summary>
    public static Calibration Measure(Terminal terminal, CancellationToken cancellation)
    {
        List<CpuTest> tests = [];
        foreach ((string preset, string options) in Engines)
        {
            try
            {
                terminal.Note($"Measuring {preset}.");
                tests.AddRange(Compare(preset, options, cancellation));
            }
            catch (MissingProgramException missing)
            {
                terminal.Note($"{preset} is left out. {missing.Message}");
            }
        }

        return new Calibration(tests, Sleep.UsualLateness());
    }

    /// <summary>The speed for one engine alone.</summary>
    public static Calibration Measure(string preset, CancellationToken cancellation)
    {
        string options = Engines.Single(engine => engine.Preset == preset).Options;
        return new Calibration([.. Compare(preset, options, cancellation)], Sleep.UsualLateness());
    }

    /// <summary>The value of a scenario's host.cpu.</summary>
    public JsonObject ToSettings() =>
        new() { ["speed"] = Math.Round(Speed, 2), ["wakeUp"] = $"{WakeUp.Seconds * 1e6:0}us" };

    private static IEnumerable<CpuTest> Compare(string preset, string options, CancellationToken cancellation)
    {
        // A server's threads must have work all the time, or its CPU time includes that of falling asleep.
        int clients = preset == "rocksdb" ? 1 : 4 * Environment.ProcessorCount;
        JsonArray phases = [.. Operations.Select(Phase)];
        string scenario = $$"""
            {
              "data": { "rows": 200000, "keySize": 8, "valueSize": 200, "loadOrder": "sequential" },
              "workload": { "clients": {{clients}} },
              "host": { "cores": {{Environment.ProcessorCount}}, "memory": "4GiB", "cache": "512MiB" },
              "engines": { "type": "{{preset}}", "options": {{options}} },
              "devices": { "type": "simple", "latency": "1us", "parallelism": 64, "capacity": "64GiB" },
              "run": { "scale": 1, "warmup": 20000, "duration": "2s" },
              "phases": {{phases.ToJsonString()}}
            }
            """;
        Study study = Study.Parse(scenario, preset);
        IReadOnlyList<CaseResult> real = RealStudy.Play(study, cancellation).Result.Results;
        return from pair in study.Run(cancellation: cancellation).Results.Zip(real)
            let here = pair.Second[Metric.CpuPerOp] ?? throw new MissingProgramException(pair.Second.Warnings[^1])
            select new CpuTest(preset, pair.First.Phase.Phase, pair.First[Metric.CpuPerOp]!.Value, here);
    }

    private static JsonObject Phase(string operation) =>
        new()
        {
            ["name"] = operation,
            ["workload"] = new JsonObject { ["mix"] = new JsonObject { [operation] = 1 } },
        };
}
