// Times whole commands of an installed indexsim. docs/performance.md has the method.
//   beside TOOL OTHER [WORD...]   each row beside another release, with the two running at the same time
//   tenfold TOOL [WORD...]        each bundled scenario beside the same with ten times the rows
// Words keep only the rows whose names have one of them.
using IndexSim.Commands;
using IndexSim.Studies;

switch (args)
{
    case ["beside", var tool, var other, .. var words]:
        await Compare(new Tool(tool), new Tool(other), Rows().Where(work => Has(work.Name, words)));
        return 0;
    case ["tenfold", var tool, .. var words]:
        await Tenfold.Print(new Tool(tool), name => Has(name, words));
        return 0;
    default:
        Console.Error.WriteLine("Give \"beside\" and two installed tools, or \"tenfold\" and one.");
        return 2;
}

static bool Has(string name, string[] words) => words.Length == 0 || words.Any(name.Contains);

static IEnumerable<Work> Rows()
{
    string[] families = ["btree-clustered", "btree-nonclustered", "lsm-leveled", "lsm-tiered", "index-log"];
    foreach (string engine in families)
    {
        yield return new Rate($"YCSB A, `{engine}`", "ycsb-a.json", engine, Scale: 16, Operations: 8_000_000);
    }

    yield return new Rate("Leveled inserts", "inserts.json", "lsm-leveled", Scale: 1, Operations: 40_000_000);
    yield return new Command("`run terabyte`", "run terabyte");
    yield return new Command("`run linkbench-flash`", "run linkbench-flash --jobs 1");
    yield return new Command("`size two-terabytes`", "size two-terabytes --jobs 1");
    yield return new Command("`run quick-start`", "run quick-start --jobs 1", Repeats: 3);
    foreach (string arguments in new[] { "five-minute --eras", "list", "check terabyte" })
    {
        yield return new Command($"`{arguments}`", arguments, Repeats: 15);
    }

    // The drive is sized to hold each engine's data.
    foreach (Component engine in new Registry().Components.Where(one => one.Kind == ComponentKind.Engine))
    {
        string arguments = $"run terabyte --set engines={engine.Name} --set devices=nvme-ssd";
        yield return new Command($"8B rows, `{engine.Name}`", arguments);
    }
}

static async Task Compare(Tool tool, Tool other, IEnumerable<Work> rows)
{
    Console.WriteLine("| Work | This tool | The other | Times as fast |");
    Console.WriteLine("|---|---:|---:|---:|");
    foreach (Work work in rows)
    {
        Usage?[] both = await Task.WhenAll(work.Measure(tool), work.Measure(other));
        string cells = string.Join(" | ", both.Select(usage => usage is { } known ? work.Describe(known) : "none"));
        Console.WriteLine($"| {work.Name} | {cells} | {both[1]?.Seconds / both[0]?.Seconds:0.0} |");
    }
}
