using System.Globalization;
using System.Text.Json;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Turns the properties of YCSB's core workload into data, workload and run. An omitted property has YCSB's default.
/// </summary>
internal sealed class YcsbImport
{
    // Every key starts with "user".
    private const int KeyPrefix = 4;

    // The decimal digits of a 63-bit hash.
    private const int HashDigits = 19;

    // Assumed: operations a second for each thread, only to guess whether a run reaches its count in time.
    private const double UsualRate = 10_000;

    private readonly OrderedDictionary<string, Node> _properties = [];
    private readonly HashSet<string> _used = [];
    private readonly Origin _origin;
    private readonly ImportReport _report;

    private YcsbImport(IReadOnlyList<SourceFile> files, ImportReport report)
    {
        _origin = new Origin(string.Join(", ", files.Select(file => file.Path)));
        _report = report;
        foreach (ConfigLine line in files.SelectMany(file => file.Lines()).Where(line => !line.Text.StartsWith('!')))
        {
            _properties[line.Name.ToLowerInvariant()] = line.Value("=:");
        }
    }

    /// <summary>An object with the sections, or null if there are no files.</summary>
    public static Node? Sections(IReadOnlyList<SourceFile> files, ImportReport report)
    {
        if (files.Count > 1)
        {
            report.Notes.Add(
                "The YCSB files make one workload, as with several -P flags: a later file's property wins."
            );
        }

        return files.Count == 0 ? null : new YcsbImport(files, report).Translate();
    }

    private static double Mean(string distribution, double least, double most)
    {
        if (distribution != "zipfian")
        {
            return distribution == "uniform" ? (least + most) / 2 : most;
        }

        IEnumerable<int> ranks = Enumerable.Range(1, (int)(most - least + 1));
        return least - 1 + (ranks.Sum(rank => Math.Pow(rank, 0.01)) / ranks.Sum(rank => Math.Pow(rank, -0.99)));
    }

    private static int Digits(double number) => number.ToString("0", CultureInfo.InvariantCulture).Length;

    private Node Translate()
    {
        if (Property("workload") is { } type && !type.Text.EndsWith("CoreWorkload", StringComparison.OrdinalIgnoreCase))
        {
            throw new InputException(
                type.Origin,
                $"workload: Cannot use {type.Describe()}. Only YCSB's CoreWorkload can be imported."
            );
        }

        Node? run = RunLength();
        Node sections = Group(("data", Data()), ("workload", Workload()), ("run", run));
        _report.Account(
            _origin.Source,
            _properties.Keys.Where(_used.Contains),
            _properties.Keys.Where(name => !_used.Contains(name))
        );
        return sections;
    }

    // YCSB stops at the count or the time, whichever comes first. A scenario has only one of them.
    private Node? RunLength()
    {
        Node? operations = Positive("operationcount");
        Node? seconds = Positive("maxexecutiontime");
        if (operations is not null && seconds is not null)
        {
            double rate = Number("target", 0) is > 0 and var target ? target : UsualRate * Number("threadcount", 1);
            bool isTimeFirst = Number("operationcount", 0) > rate * Number("maxexecutiontime", 0);
            string first = isTimeFirst ? "time" : "count";
            string other = isTimeFirst ? $"run.operations to {operations.Text}" : $"run.duration to {seconds.Text}s";
            _report.Notes.Add(
                $"{_origin}: YCSB stops at operationcount or maxexecutiontime. "
                    + $"At {rate:N0} operations a second the {first} comes first, so it is used. "
                    + $"If the real run ended the other way, set {other} instead."
            );
            operations = isTimeFirst ? null : operations;
        }

        if (operations is not null)
        {
            return Group(("operations", operations));
        }

        return seconds is null ? null : Group(("duration", Node.String(seconds.Text + "s", seconds.Origin)));
    }

    private Node Data()
    {
        Node? rows = Positive("recordcount");
        double count = Number("recordcount", 0);
        if (count <= 1000)
        {
            _report.Needed.Add(
                "data.rows and run.operations: "
                    + "a YCSB file's counts are usually overridden with -p, and this one has at most 1,000 rows."
            );
        }

        string lengths = Choice("fieldlengthdistribution", "constant", "uniform", "zipfian");
        double longest = Number("fieldlength", 100, 1, 1 << 24);
        double shortest = lengths == "constant" ? longest : Number("minfieldlength", 1, 0, longest);
        if (lengths != "constant")
        {
            _report.Notes.Add($"{_origin}: every field is given the mean of the {lengths} lengths.");
        }

        // A key is "user" and a number: a 63-bit hash, or else the row's own.
        bool isHashed = Choice("insertorder", "hashed", "ordered") == "hashed";
        double first = Number("insertstart", 0);
        double shortestNumber = Math.Max(Number("zeropadding", 1), Digits(first));
        double digits = Math.Max(shortestNumber, isHashed ? HashDigits : Digits(first + Math.Max(count - 1, 0)));
        bool isInKeyOrder = !isHashed && digits == shortestNumber;
        if (!isHashed && !isInKeyOrder)
        {
            _report.Notes.Add(
                $"{_origin}: insertorder=ordered is not key order, since user10 sorts before user2. That order is not "
                    + "modelled, and a random load stands in for it, which makes spaceAmp and the cost of inserts "
                    + $"approximate. With zeropadding={digits}, YCSB loads in key order."
            );
        }

        double valueSize = Math.Round(Number("fieldcount", 10, 1) * Mean(lengths, shortest, longest));
        return Group(
            ("rows", rows),
            ("keySize", Figure(KeyPrefix + digits, "zeropadding")),
            ("valueSize", Figure(valueSize, "fieldlength")),
            ("loadOrder", Node.String(isInKeyOrder ? "sequential" : "random", _origin))
        );
    }

    private Node Workload()
    {
        // Changing one field means reading the row first. Writing all of them does not.
        bool isBlind = Choice("writeallfields", "false", "true") == "true";
        Node mix = Group(
            ("get", Positive("readproportion", 0.95)),
            (isBlind ? "put" : "update", Positive("updateproportion", 0.05)),
            (isBlind ? "update" : "readModifyWrite", Positive("readmodifywriteproportion")),
            ("insert", Positive("insertproportion")),
            ("scan", Positive("scanproportion"))
        );
        if (Positive("target") is not null)
        {
            _report.Notes.Add(
                $"{_origin}: target is imported as Poisson arrivals at that rate. YCSB's pacing is not modelled: its "
                    + "threads keep to even ticks and wait for each answer, so its operations never queue. "
                    + "That spoils the latencies, which come out higher than YCSB's."
            );
        }

        return Group(("mix", mix))
            .Under(Keys())
            .Under(mix["scan"] is null ? null : Scans())
            .Under(Group(("clients", Figure(Number("threadcount", 1), "threadcount")), ("rate", Positive("target"))));
    }

    private Node Keys()
    {
        Node Named(string name) => Group(("distribution", Node.String(name, _origin)));
        Node Hotspot(double rows, double operations) =>
            Named("hotspot").With("hotRows", Figure(rows)).With("hotOperations", Figure(operations));
        string distribution = Choice(
            "requestdistribution",
            "uniform",
            "zipfian",
            "latest",
            "hotspot",
            "sequential",
            "exponential"
        );
        if (distribution == "exponential")
        {
            _report.Notes.Add(
                $"{_origin}: exponential is imported as a hotspot that has the same share of operations on "
                    + "the same share of rows."
            );
            return Hotspot(
                Number("exponential.frac", 0.8571428571, 0, 1),
                Number("exponential.percentile", 95, 0, 100) / 100
            );
        }

        return distribution switch
        {
            "hotspot" => Hotspot(Number("hotspotdatafraction", 0.2, 0, 1), Number("hotspotopnfraction", 0.8, 0, 1)),
            "zipfian" => Named("ycsb-zipfian"),
            _ => Named(distribution),
        };
    }

    private Node Scans()
    {
        string lengths = Choice("scanlengthdistribution", "uniform", "zipfian");
        double longest = Number("maxscanlength", 1000, 1, 1e6);
        double shortest = Number("minscanlength", 1, 1, longest);
        if (lengths == "uniform" && shortest == 1)
        {
            return Group(
                ("scanLength", Figure(longest, "maxscanlength")),
                ("scanLengths", Node.String("uniform", _origin))
            );
        }

        _report.Notes.Add($"{_origin}: every scan is given the mean length.");
        return Group(("scanLength", Figure(Math.Round(Mean(lengths, shortest, longest)))));
    }

    private Node? Property(string name)
    {
        _used.Add(name);
        return _properties.GetValueOrDefault(name);
    }

    private double Number(string name, double otherwise, double least = 0, double most = 1e15)
    {
        if (Property(name) is not { } value)
        {
            return otherwise;
        }

        bool isNumber = double.TryParse(
            value.Text,
            NumberStyles.Float,
            CultureInfo.InvariantCulture,
            out double number
        );
        if (isNumber && number >= least && number <= most)
        {
            return number;
        }

        string expected = FormattableString.Invariant($"Expected a plain number from {least} to {most:G6}.");
        throw new InputException(value.Origin, $"{name}: Cannot use {value.Describe()}. {expected}");
    }

    // The first choice is YCSB's default.
    private string Choice(string name, params string[] choices)
    {
        if (Property(name) is not { } value)
        {
            return choices[0];
        }

        if (Array.Find(choices, choice => Spelling.Same(choice, value.Text)) is { } chosen)
        {
            return chosen;
        }

        string suggestion = Spelling.Suggest(value.Text, choices);
        throw new InputException(value.Origin, $"{name}: Cannot use {value.Describe()}. {suggestion}");
    }

    private Node? Positive(string name, double otherwise = 0) =>
        Number(name, otherwise) is > 0 and var number ? Figure(number, name) : null;

    private Node Figure(double number, string because = "") =>
        new(
            JsonValueKind.Number,
            _properties.GetValueOrDefault(because)?.Origin ?? _origin,
            number.ToString(CultureInfo.InvariantCulture)
        );

    private Node Group(params (string Key, Node? Value)[] members) =>
        Node.EmptyObject(_origin) with
        {
            Members =
            [
                .. members.Where(member => member.Value is not null).Select(member => (member.Key, member.Value!)),
            ],
        };
}
