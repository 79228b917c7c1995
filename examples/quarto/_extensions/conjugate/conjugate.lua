-- {{< conjugate STUDY NAME >}} is a figure or a table of a study, which `report` computes at each render.

local LANGUAGES = { en = true, ko = true }

-- Quarto only logs an `error`, and would go on to publish the page without its figure.
local function fail(message)
  quarto.log.error(quarto.doc.input_file .. ": conjugate: " .. message)
  os.exit(1)
end

-- As with Quarto's own paths, one that starts with a slash starts from the project's folder.
local function located(study)
  if study:sub(1, 1) == "/" and quarto.project.directory then
    return quarto.project.directory .. study
  end
  return pandoc.path.join({ pandoc.path.directory(quarto.doc.input_file), study })
end

local function language_of(meta)
  local code = pandoc.utils.stringify(meta.lang or "en"):match("^%a*")
  return LANGUAGES[code] and code or "en"
end

-- Formats other than HTML get the default frame as an image, with its caption and a plain table.
local function plain(file, name)
  local blocks = pandoc.read(file(name .. ".lms.html"), "html").blocks
  return blocks:walk({
    -- The one link leads to the study's own page, which is not built here.
    Link = function()
      return {}
    end,
    Image = function(image)
      local extension = image.src:match("%.%a+$")
      local bytes = file(name .. extension)
      image.src = pandoc.utils.sha1(bytes) .. extension
      image.attributes.width = "90%"
      pandoc.mediabag.insert(image.src, nil, bytes)
      return image
    end,
  })
end

local function conjugate(args, _, meta, _, context)
  if #args ~= 2 or context ~= "block" then
    fail("write {{< conjugate STUDY NAME >}} as a paragraph of its own")
  end
  local study, name = pandoc.utils.stringify(args[1]), pandoc.utils.stringify(args[2])
  local function file(wanted)
    local words = { "figure", "--lang", language_of(meta), "--", located(study), wanted }
    local has_run, output = pcall(pandoc.pipe, "report", words, "")
    if not has_run then
      fail("`report figure " .. study .. " " .. wanted .. "` failed, or `report` is not on the PATH")
    end
    return output
  end
  if quarto.doc.is_format("revealjs") then
    return pandoc.RawBlock("html", file(name .. ".slide.html"))
  elseif quarto.doc.is_format("html:js") then
    return pandoc.RawBlock("html", file(name))
  end
  return plain(file, name)
end

return { conjugate = conjugate }
