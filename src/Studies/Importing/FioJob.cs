using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>One entry in fio's JSON output: what was asked for, and what was measured.</summary>
internal sealed partial class FioJob(Node job, Node? globals)
{
    private static readonly (string Level, int Depth)[] Levels =
    [
        ("1", 1),
        ("2", 2),
        ("4", 4),
        ("8", 8),
        ("16", 16),
        ("32", 32),
        (">=64", 64),
    ];

    public Origin Origin => job.Origin;

    public string Name => job["jobname"]?.Text ?? "";

    /// <summary>Jobs of one group ran at the same time.</summary>
    public string Group => job["groupid"]?.Text ?? Name;

    public string Pattern => Option("rw") ?? Option("readwrite") ?? "read";

    public bool IsRead => Pattern is "read" or "randread";

    public double Iops => Number(Side?["iops"]);

    public double BytesPerSecond => Side?["bw_bytes"] is { } bytes ? Number(bytes) : Number(Side?["bw"]) * Size.KiB;

    /// <summary>Seconds from submission to completion. Before fio 2.99 it was in microseconds.</summary>
    public double Latency =>
        Side?["lat_ns"] is { } whole ? Number(whole["mean"]) / 1e9 : Number(Side?["lat"]?["mean"]) / 1e6;

    public double SyncLatency => Number(job["sync"]?["lat_ns"]?["mean"]) / 1e9;

    /// <summary>
    /// The depth that the job mostly ran at, which may be less than it asked for. Zero if fio does not say.
    /// </summary>
    public int Depth =>
        job["iodepth_level"] is { } levels ? Levels.MaxBy(level => Number(levels[level.Level])).Depth : 0;

    /// <summary>With group_reporting, one entry stands for all of these.</summary>
    public int Copies => int.TryParse(Option("numjobs"), CultureInfo.InvariantCulture, out int copies) ? copies : 1;

    private Node? Side => job[IsRead ? "read" : "write"];

    /// <summary>The file's jobs, all of which ran.</summary>
    public static FioJob[] Read(SourceFile file)
    {
        Node root = NodeParser.Parse(JsonIn(file.Text), new Origin(file.Path));
        FioJob[] jobs =
        [
            .. ((root["jobs"] ?? root["client_stats"])?.Items ?? [])
                .Select(job => new FioJob(job, root["global options"]))
                .Where(job => job.Name != "All clients"),
        ];
        if (jobs.Length == 0)
        {
            throw new InputException(root.Origin, "This fio output has no jobs.");
        }

        InputProblem[] failures = [.. jobs.Select(job => job.Failure()).OfType<InputProblem>()];
        return failures.Length == 0 ? jobs : throw new InputException(failures);
    }

    public string? Option(string name) => (job["job options"]?[name] ?? globals?[name])?.Text.Trim();

    public bool IsOn(params string[] names) => names.Any(name => Option(name) is not (null or "0" or "none"));

    // Notes may surround the JSON, and a json+ histogram has more keys than a scenario may. Line numbers survive their
    // removal.
    private static string JsonIn(string text)
    {
        static string LineBreaksOf(string part) => new('\n', part.Count(letter => letter == '\n'));

        int version = text.IndexOf("\"fio version\"", StringComparison.Ordinal);
        int start = Math.Max(0, text.LastIndexOf('{', version));
        if (FirstBrace().Match(text) is { Success: true } first)
        {
            start = Math.Min(first.Index, start);
        }

        int end = Math.Max(text.LastIndexOf('}') + 1, start + 1);
        string json = LineBreaksOf(text[..start]) + text[start..end];
        return Histogram().Replace(json, bins => $"\"bins\":{{{LineBreaksOf(bins.Value)}}}");
    }

    private static double Number(Node? node)
    {
        if (node is null)
        {
            return 0;
        }

        bool isNumber = double.TryParse(node.Text, NumberStyles.Float, CultureInfo.InvariantCulture, out double number);
        if (isNumber && number is >= 0 and < 1e18)
        {
            return number;
        }

        throw new InputException(node.Origin, $"Expected a measurement of 0 or more, but found {node.Describe()}.");
    }

    [GeneratedRegex(@"^[ \t]*\{", RegexOptions.Multiline)]
    private static partial Regex FirstBrace();

    [GeneratedRegex(
        """
            "bins"\s*:\s*\{[^{}]*\}
            """
    )]
    private static partial Regex Histogram();

    private InputProblem? Failure()
    {
        if (job["error"] is { } error && Number(error) != 0)
        {
            return new(error.Origin, "", $"The fio job \"{Name}\" failed with error {error.Text}. Run it again.");
        }

        // A job that never started has no error, only zeros.
        string[] sides = ["read", "write", "trim", "mixed"];
        if (sides.Sum(side => Number(job[side]?["iops"])) == 0)
        {
            return new(
                Origin,
                "",
                $"The fio job \"{Name}\" failed: it did no IO. See fio's own messages, and run it again."
            );
        }

        return null;
    }
}
