// Makes a twin of each server that capture.sh has captured, and sets its two what-ifs beside the real ones.
// The arguments are what-ifs.txt and the folder of captures.
using System.Diagnostics;
using IndexSim.Studies;
using IndexSim.Studies.Fitting;

const string Misses = "readsPerOp";
const string Bytes = "bytesWrittenPerOp";

if (args is not [var whatIfs, var captures])
{
    Console.Error.WriteLine("Name what-ifs.txt, and then the folder of captures.");
    return 2;
}

Console.WriteLine("| Server | Seconds | Misses | Bytes | What-if | Real ratio | Twin's | Its range |");
Console.WriteLine("|---|---:|---:|---:|---|---:|---:|---|");
foreach (string[] words in File.ReadLines(whatIfs).Select(line => line.Split(' ')))
{
    (string name, string cache, string option) = (words[0], words[1], words[2]);
    string Import(string capture) => ImportedScenario.From([Path.Combine(captures, $"{name}.{capture}")]).Json;

    var clock = Stopwatch.StartNew();
    string today = Import("base");
    string? twin = Fit(today);
    double seconds = clock.Elapsed.TotalSeconds;
    if (twin is null)
    {
        Console.WriteLine($"| {name} | {seconds:0} | No values fit. |");
        continue;
    }

    CaseResult before = Run(twin);
    string Error(string metric) => $"{(before[metric] / Observed(today, metric)) - 1:+0%;-0%;0%}";
    string WhatIf(string capture, string assignment, string metric)
    {
        double real = Observed(Import(capture), metric) / Observed(today, metric);
        CaseResult after = Run(twin, assignment);
        string Ratio(double? figure) => $"{figure / before[metric]:0.00}";
        string range = $"{Ratio(after.Range?.Low[metric])} to {Ratio(after.Range?.High[metric])}";
        return $"{real:0.00} | {Ratio(after[metric])} | {range}";
    }

    string withCache = WhatIf("cache", $"host.cache={cache}", Misses);
    string withOption = WhatIf("option", $"engines.options.{option}", Bytes);
    Console.WriteLine($"| {name} | {seconds:0} | {Error(Misses)} | {Error(Bytes)} | Cache | {withCache} |");
    Console.WriteLine($"| | | | | `{option}` | {withOption} |");
}

return 0;

static string? Fit(string scenario)
{
    string path = Path.GetTempFileName();
    try
    {
        File.WriteAllText(path, scenario);
        return FittedScenario.From(path, options: new RunOptions { Jobs = int.MaxValue }).Json;
    }
    finally
    {
        File.Delete(path);
    }
}

static CaseResult Run(string twin, params string[] overrides) => Study.Parse(twin, "twin", overrides).Run().Results[0];

static double Observed(string scenario, string metric) =>
    Study.Parse(scenario).Scenario.Expect.First(expected => expected.Metric == metric).Value!.Value;
