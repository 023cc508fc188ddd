namespace IndexSim.Studies.Teaching;

/// <summary>A lesson that ships inside the program.</summary>
/// <param name="Number">Its place in the course, from 1.</param>
/// <param name="Name">Its short name, such as <c>fanout</c>.</param>
/// <param name="Text">Its page, in Markdown.</param>
public sealed record Lesson(string Number, string Name, string Text)
{
    public static IReadOnlyList<Lesson> All =>
        field ??= [.. Bundle.Under("lessons/").Select(FromPage).OrderBy(lesson => lesson.Number.Length)];

    /// <summary>The words of its first line, which is written like "# 3. Fanout".</summary>
    public string Title => Text.Split('\n')[0].Split(". ", 2)[1];

    /// <summary>The lesson with this number, this name, or both as in <c>3-fanout</c>.</summary>
    /// <exception cref="InputException">There is no such lesson.</exception>
    public static Lesson Named(string name)
    {
        if (All.FirstOrDefault(lesson => lesson.IsCalled(name)) is { } found)
        {
            return found;
        }

        string suggestion = Spelling.Suggest(name, All.Select(lesson => lesson.Name));
        throw new InputException(new Origin(name), $"There is no such lesson. {suggestion}");
    }

    // A page's file is named like 3-fanout.
    private static Lesson FromPage((string Path, string Text) page)
    {
        string[] parts = page.Path.Split('-', 2);
        return new Lesson(parts[0], parts[1], page.Text);
    }

    private bool IsCalled(string name) =>
        Spelling.Same(Number, name) || Spelling.Same(Name, name) || Spelling.Same($"{Number}-{Name}", name);
}
