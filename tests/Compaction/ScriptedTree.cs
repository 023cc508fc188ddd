using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Models.Lsm;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Shared;

namespace IndexSim.Tests;

/// <summary>
/// An LSM tree that a script lays out by hand. Every row takes 1 KiB, so a file's size is its number of keys.
/// </summary>
internal sealed partial class ScriptedTree
{
    private const int KeySize = 16;
    private const int ValueSize = Size.KiB - KeySize;
    private const string BareFiles =
        "'entryOverhead': 0, 'bloomBitsPerKey': 0, 'indexEntrySize': 1, 'blockSize': '1MiB'";

    private readonly LsmTree _tree;
    private readonly HashSet<long> _liveKeys = [];
    private readonly Queue<Compaction> _running = new();

    /// <param name="settings">The engine's keys, as in a scenario.</param>
    /// <param name="runs">One line for each run, newest first, such as <c>L1: 0-9 10-29/2</c>.</param>
    public ScriptedTree(string settings, IEnumerable<string> runs)
    {
        string engine = $"{{ 'type': 'lsm-leveled', {BareFiles}, {settings} }}";
        string scenario = $"'data': {{ 'loadOrder': 'none' }}, 'engines': [{engine}], 'run': {{ 'scale': 1 }}";
        IStore store = Sim.Load(scenario).Store;
        _tree = (LsmTree)store.Open(new IndexSpec("script", KeySize, ValueSize, () => _liveKeys.Count));
        foreach (string[] sides in runs.Reverse().Select(line => line.Split(':')))
        {
            Flush(sides[1]);
            MoveNewestRunTo(Number(sides[0].TrimStart('L')));
        }
    }

    /// <summary>Adds a run to L0. <c>10-29/2@3-7</c> is a file of every second key, from flushes 3 to 7.</summary>
    public void Flush(string files)
    {
        Compaction job = NewJob();
        job.Outputs.AddRange(files.Split(' ', StringSplitOptions.RemoveEmptyEntries).Select(NewFile));
        _tree.Policy.Finish(job);
    }

    /// <summary>Starts the next compaction, which holds its files until <see cref="Finish"/>.</summary>
    public string Pick()
    {
        Compaction job = NewJob();
        if (!_tree.Policy.TryStart(job))
        {
            return "nothing to do";
        }

        _running.Enqueue(job);
        IEnumerable<string> sources = job.Sources.Select(source => Describe(source.Run, job.Inputs.Contains));
        string action = job.IsMove ? "move" : "merge";
        return $"{action} into L{job.OutputLevel}\n" + string.Join('\n', sources);
    }

    /// <summary>Completes the compaction that started first.</summary>
    public void Finish()
    {
        Compaction job = _running.Dequeue();
        if (job.IsMove)
        {
            job.Outputs.AddRange(job.Inputs.OrderBy(file => file.Range.Low));
        }
        else
        {
            _tree.Engine.Writer.Compact(_tree, job);
        }

        Install(job);
    }

    /// <summary>The runs, newest first. A star marks a file that a compaction holds.</summary>
    public override string ToString() =>
        string.Join('\n', _tree.Policy.Runs.Select(run => Describe(run, _ => true, "*")));

    private static string Describe(Run run, Func<SortedFile, bool> isShown, string busyMark = "")
    {
        IEnumerable<string> files = run.Files().Where(isShown).Select(file => Describe(file, busyMark));
        return $"L{run.Level}: " + string.Join(' ', files);
    }

    private static string Describe(SortedFile file, string busyMark)
    {
        long low = Key.SlotOf(file.Range.Low);
        long high = Key.SlotOf(file.Range.High);
        string mark = file.IsBusy ? busyMark : "";
        return $"{low}-{high}({file.Count}){mark}";
    }

    private static int Number(string text) => int.Parse(text, CultureInfo.InvariantCulture);

    private static Compaction NewJob()
    {
        var job = new Compaction();
        job.Clear();
        return job;
    }

    [GeneratedRegex(@"^(?<low>\d+)-(?<high>\d+)(/(?<step>\d+))?(@(?<oldest>\d+)-(?<newest>\d+))?$")]
    private static partial Regex FileSyntax();

    private SortedFile NewFile(string text)
    {
        Match match = FileSyntax().Match(text);
        Assert.True(match.Success, $"\"{text}\" is not a file.");
        int Part(string name, int otherwise = 0) =>
            match.Groups[name].Success ? Number(match.Groups[name].Value) : otherwise;

        var rows = new SortedKeys(1);
        for (int slot = Part("low"); slot <= Part("high"); slot += Part("step", 1))
        {
            rows.Insert(rows.Count, Key.At(slot), new Entry(ValueSize, 0));
            _liveKeys.Add(slot);
        }

        FileSizes sizes = _tree.Format.Sizes(rows.Count, (long)rows.Count * ValueSize, _tree.Format.Plain);
        SortedFile file = _tree.Engine.Files.Create(rows, 0, rows.Count, sizes, realFiles: 1);
        file.SetTimes([Part("oldest"), .. Enumerable.Repeat<double>(Part("newest"), rows.Count - 1)]);
        return file;
    }

    private void MoveNewestRunTo(int level)
    {
        if (level > 0)
        {
            Compaction job = NewJob();
            job.Add(_tree.Policy.Runs[0].All());
            job.OutputLevel = level;
            job.Outputs.AddRange(job.Inputs);
            Install(job);
        }
    }

    private void Install(Compaction job)
    {
        _tree.Policy.Finish(job);
        job.Inputs.ForEach(file => file.IsBusy = false);
        _tree.CheckInvariants();
    }
}
