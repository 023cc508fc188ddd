namespace IndexSim.Studies.Teaching;

/// <summary>The terms that the lessons use, which ship inside the program.</summary>
public static class Glossary
{
    /// <summary>Its page, in Markdown.</summary>
    public static string Text => field ??= Bundle.Under("glossary/").Single().Text;
}
